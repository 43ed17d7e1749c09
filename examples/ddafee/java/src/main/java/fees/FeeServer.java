package fees;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers POST /fee on the loopback address. It stands in for a web framework. */
final class FeeServer {
    /** A member of a flat JSON object, whose value is a string or a whole number. */
    private static final Pattern MEMBER =
            Pattern.compile("\"(\\w+)\"\\s*:\\s*(?:\"((?:[^\"\\\\]|\\\\.)*)\"|(-?\\d+))");

    private FeeServer() {}

    /** Prints its URL once it listens. Port 0 takes any that is free. */
    static void serve(FeeService service, String[] arguments) throws IOException {
        int port = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 8080;
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        server.createContext("/fee", exchange -> answer(service, exchange));
        server.start();
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + "/fee");
    }

    private static void answer(FeeService service, HttpExchange exchange) throws IOException {
        Map<String, String> request = new HashMap<>();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        Matcher member = MEMBER.matcher(body);
        while (member.find()) {
            request.put(member.group(1), member.group(member.group(2) != null ? 2 : 3));
        }
        try {
            BigDecimal fee = service.monthlyFee(
                    required(request, "tier"),
                    new BigDecimal(required(request, "avgBalance")),
                    Integer.parseInt(required(request, "directDeposits")),
                    Integer.parseInt(required(request, "age")));
            send(exchange, 200, "{\"fee\": " + fee.toPlainString() + "}");
        } catch (IllegalArgumentException error) {
            send(exchange, 400, "{\"error\": \"a field is missing or is not a number\"}");
        }
    }

    private static String required(Map<String, String> request, String key) {
        if (!request.containsKey(key)) {
            throw new IllegalArgumentException(key);
        }
        return request.get(key);
    }

    private static void send(HttpExchange exchange, int status, String json) throws IOException {
        byte[] body = json.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
