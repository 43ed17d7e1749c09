package acceptance;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;

/** Joins the test of `cobeq export --to junit` to the service that listens at FEE_URL. */
final class MonthlyMaintenanceFeeAdapter {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final URI URL =
            URI.create(System.getenv().getOrDefault("FEE_URL", "http://127.0.0.1:8080/fee"));

    private MonthlyMaintenanceFeeAdapter() {}

    static Object decide(Map<String, Object> given) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URL)
                .timeout(Duration.ofSeconds(30))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(CobeqJson.write(given)))
                .build();
        HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IllegalStateException("HTTP status " + response.statusCode());
        }
        return response.body();
    }
}
