// Written by `cobeq export`, which replaces this file.
package acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds an adapter to a suite, and keeps its answers for `cobeq run --results`. */
final class CobeqSuite {
    private static final int MOST_DIFFERENCES = 20;

    interface Adapter {
        Object decide(Map<String, Object> given) throws Exception;
    }

    private final Path results;
    private final Map<String, Object> suite;
    private final List<Map<String, Object>> normalisations;
    private final CobeqMappings mappings;
    private final Map<String, Map<String, Object>> fields = new HashMap<>();
    private final Map<Object, Map<String, Object>> rules = new HashMap<>();

    CobeqSuite(String name, String suiteHash) throws IOException, NoSuchAlgorithmException {
        // Emptied first, so that no failure leaves the answers of an earlier build.
        String folder = System.getenv().getOrDefault("COBEQ_RESULTS", "");
        results = Path.of(folder.isEmpty() ? "cobeq-results" : folder, name + ".results.jsonl");
        if (!Files.isDirectory(results.getParent())) {
            Files.createDirectories(results.getParent());
        }
        Files.writeString(results, "");

        String file = name + ".fixtures.json";
        String text = resource(file);
        if (text == null) {
            throw new IOException(file + " is not among the test resources of this package");
        }
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        if (!new BigInteger(1, hash).equals(new BigInteger(suiteHash, 16))) {
            throw new IOException(file + " has been edited; run `cobeq export` again");
        }
        suite = CobeqJson.object(CobeqJson.parse(text));
        normalisations = objects(suite.get("normalisations")).collect(Collectors.toList());
        mappings = new CobeqMappings(suite);
        Stream.concat(objects(suite.get("recordFields")), objects(suite.get("fields")))
                .forEach(field -> fields.put((String) field.get("key"), field));
        String inventory = resource(name + ".rules.json");
        if (inventory != null) {
            objects(CobeqJson.object(CobeqJson.parse(inventory)).get("rules"))
                    .forEach(rule -> rules.put(rule.get("id"), rule));
        }
    }

    Stream<Map<String, Object>> fixtures() {
        return objects(suite.get("fixtures"));
    }

    /** Throws an AssertionError if the fixture fails. */
    void check(Map<String, Object> fixture, Adapter adapter) throws IOException {
        Map<String, Object> answer;
        Throwable cause = null;
        try {
            answer = answerOf(adapter, mappings.toService(fixture.get("given")));
        } catch (Throwable error) { // An adapter that aborts on an assumption has failed too.
            answer = Map.of("$error", new String(error.toString().getBytes(UTF_8), UTF_8));
            cause = error;
        }
        String line = String.format(
                "{\"decision\": %s, \"id\": %s, \"givenHash\": %s, \"answer\": %s}\n",
                CobeqJson.write(suite.get("decision")), CobeqJson.write(fixture.get("id")),
                CobeqJson.write(fixture.get("givenHash")), CobeqJson.write(answer));
        synchronized (this) {
            Files.writeString(results, line, StandardOpenOption.APPEND);
        }
        Map<String, Object> expect = CobeqJson.object(fixture.get("expect"));
        List<String> differences = new CobeqCompare(fields, normalisations,
                CobeqJson.object(fixture.get("given")), expect)
                .differences(mappings.fromService(answer));
        if (!differences.isEmpty()) {
            throw new AssertionError(explain(fixture, answer, differences), cause);
        }
    }

    /** As cobeq will read it from the results. */
    private static Map<String, Object> answerOf(Adapter adapter, Object given) throws Exception {
        Object returned = adapter.decide(CobeqJson.object(CobeqJson.plain(given)));
        String text = CobeqJson.write(
                returned instanceof String ? CobeqJson.parse((String) returned) : returned);
        if (!text.startsWith("{")) {
            throw new IllegalArgumentException("the adapter returned "
                    + CobeqCompare.excerpt(returned) + ", not an object of outputs");
        }
        return CobeqJson.object(CobeqJson.parse(text));
    }

    private String explain(Map<String, Object> fixture, Object answer, List<String> differences) {
        List<String> lines = new ArrayList<>();
        Object ruleId = "".equals(fixture.get("rule")) ? "?" : fixture.get("rule");
        lines.add("fixture " + fixture.get("id") + " of rule " + ruleId + " fails");
        if (!fixture.getOrDefault("class", "ordinary").equals("ordinary")) {
            Object reason = fixture.get("classReason");
            lines.add("class " + fixture.get("class") + (reason == null ? "" : ": " + reason));
        }
        differences.stream().limit(MOST_DIFFERENCES).forEach(lines::add);
        if (differences.size() > MOST_DIFFERENCES) {
            lines.add("and " + (differences.size() - MOST_DIFFERENCES) + " more differences");
        }
        Map<String, Object> rule = rules.getOrDefault(fixture.get("rule"), Map.of());
        for (String part : List.of("when", "then")) {
            String words = CobeqJson.list(rule.get(part)).stream().map(String::valueOf)
                    .collect(Collectors.joining(part.equals("when") ? ", and " : "; "));
            if (!words.isEmpty()) {
                lines.add(part + ": " + words);
            }
        }
        if (fixture.containsKey("why")) {
            lines.add("purpose: " + fixture.get("why"));
        }
        lines.add("given: " + CobeqJson.write(fixture.get("given")));
        lines.add("answer: " + CobeqCompare.excerpt(answer));
        objects(fixture.get("provenance")).forEach(origin -> {
            if (differences.stream().anyMatch(one -> one.startsWith(origin.get("key") + ":"))) {
                lines.add(origin.get("key") + " comes from " + origin.getOrDefault("file", "")
                        + ", lines " + CobeqJson.write(CobeqJson.list(origin.get("lines"))));
                CobeqJson.list(origin.get("steps")).forEach(step -> lines.add("  " + step));
            }
        });
        return String.join("\n  ", lines);
    }

    private static Stream<Map<String, Object>> objects(Object list) {
        return CobeqJson.list(list).stream().map(CobeqJson::object);
    }

    /** Without any CR that a checkout on Windows has added; null if it is not there. */
    private static String resource(String name) throws IOException {
        try (InputStream in = CobeqSuite.class.getResourceAsStream(name)) {
            return in == null ? null : new String(in.readAllBytes(), UTF_8).replace("\r", "");
        }
    }
}
