// Written by `cobeq export`, which replaces this file.
package acceptance;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares an answer with what one fixture expects, as `cobeq run` does. */
final class CobeqCompare {
    private static final List<String> EFFECT_KEYS =
            List.of("$display", "$written", "$files", "$tables", "$calls");
    private static final Map<String, String> STORED = Map.of("$files", "file", "$tables", "table");
    private static final List<String> GIVEN_KEYS = List.of("$clock", "$replies", "$before");
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?0*(\\d{1,3}))?");
    /** How a suite writes a number as a string: "12.00", but not "007". */
    private static final Pattern WRITTEN_NUMBER =
            Pattern.compile("(?!-[0.]*$)-?(?:(?:0|[1-9]\\d*)\\.\\d+|[1-9]\\d{15,})");
    private static final int MOST_PLACES = 400;
    private static final Object NOTHING = new Object();
    private static final Spot ANSWER = new Spot("answer", "", "");

    /** Where a value stands in an answer. */
    private static final class Spot {
        final String level; // answer, $written, $files, file, $tables, table, $calls, call, plain
        final String path; // $calls[3].COMMAREA.ER-CODE
        final String name; // As the suite describes it: CICS LINK ERRLOG01.COMMAREA.ER-CODE

        Spot(String level, String path, String name) {
            this.level = level;
            this.path = path;
            this.name = name;
        }

        boolean is(String other) {
            return level.equals(other);
        }

        Spot member(String key) {
            if (is("answer")) {
                boolean isLevel = List.of("$written", "$files", "$tables", "$calls").contains(key);
                return new Spot(isLevel ? key : "plain", key, key);
            }
            String own = is("$written") || STORED.containsKey(level) ? key : name + "." + key;
            return new Spot(STORED.getOrDefault(level, "plain"), path + "." + key, own);
        }

        Spot entry(int index, Object expected) {
            String call = is("$calls") ? nameOfCall(expected) : null;
            String place = path + "[" + index + "]";
            return call == null ? new Spot("plain", place, name) : new Spot("call", place, call);
        }
    }

    private final Map<String, Map<String, Object>> fields;
    private final List<Map<String, Object>> normalisations;
    private final Map<String, Object> given;
    private final Map<String, Object> expect;
    private final List<String> found = new ArrayList<>();

    /** The fields are the suite's description of each key. */
    CobeqCompare(Map<String, Map<String, Object>> fields, List<Map<String, Object>> normalisations,
            Map<String, Object> given, Map<String, Object> expect) {
        this.fields = fields;
        this.normalisations = normalisations;
        this.given = given;
        this.expect = expect;
    }

    List<String> differences(Map<String, Object> answer) {
        if (omitsAll(ANSWER, expect)) {
            return List.of("the normalisations leave nothing of this fixture to compare");
        }
        if (answer.containsKey("$error")) {
            differ("$error", NOTHING, answer.get("$error"), "");
            return found;
        }
        Map<String, Object> ordered = answer;
        for (Map<String, Object> table : normalisations) {
            if (table.containsKey("rows")) {
                ordered = withRowsInOrder(table, ordered);
            }
        }
        members(ANSWER, expect, ordered);
        return found;
    }

    static String excerpt(Object value) {
        String text = value == NOTHING ? "nothing" : CobeqJson.write(value);
        return text.length() <= 200 ? text : text.substring(0, 200) + "...";
    }

    private void differ(String path, Object expected, Object actual, String note) {
        found.add(path + ": expected " + excerpt(expected) + ", got " + excerpt(actual)
                + (note.isEmpty() ? "" : " (" + note + ")"));
    }

    /** Whether the comparison finds no difference. Those that it finds are not kept. */
    private boolean agrees(Runnable comparison) {
        int before = found.size();
        comparison.run();
        boolean isSame = found.size() == before;
        found.subList(before, found.size()).clear();
        return isSame;
    }

    /** Empty if no normalisation of that kind names the spot. */
    private Map<String, Object> leeway(String kind, Spot spot) {
        for (Map<String, Object> one : normalisations) {
            List<Object> names = CobeqJson.list(one.get("fields"));
            if (kind.equals(one.get("kind"))
                    && (names.contains(spot.name) || names.contains("*"))) {
                return one;
            }
        }
        return Map.of();
    }

    private boolean allows(String kind, Spot spot) {
        return !leeway(kind, spot).isEmpty();
    }

    private boolean omits(Spot owner, String key) {
        boolean isUpdated =
                owner.is("$written") && CobeqJson.object(expect.get("$files")).containsKey(key);
        return allows("mask", owner.member(key))
                || isUpdated && allows("final-state", owner.member(key));
    }

    private boolean omitsAll(Spot spot, Object value) {
        Map<String, Object> members = CobeqJson.object(value);
        return !members.isEmpty() && members.keySet().stream()
                .allMatch(key -> omits(spot, key) || omitsAll(spot.member(key), members.get(key)));
    }

    private Map<String, Object> withRowsInOrder(Map<String, Object> table,
            Map<String, Object> answer) {
        List<List<Object>> rows = CobeqJson.list(table.get("rows")).stream()
                .map(CobeqJson::list).collect(Collectors.toList());
        List<Object> key = CobeqJson.list(table.get("key"));
        int columns = rows.get(0).size();
        List<Integer> order = CobeqRows.matchedOrder(rows.size(), rows.size(), (wanted, got) ->
                IntStream.range(0, columns).allMatch(column -> {
                    String ours = (String) rows.get(wanted).get(column);
                    Object theirs = rows.get(got).get(column);
                    if (!key.contains(rows.get(0).get(column)) || !expect.containsKey(ours)) {
                        return true;
                    }
                    return answer.containsKey(theirs) && agrees(
                            () -> field(ANSWER.member(ours), expect.get(ours), answer.get(theirs)));
                }));
        Map<Object, Object> moves = new HashMap<>();
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < columns; column++) {
                moves.put(rows.get(order.get(row)).get(column), rows.get(row).get(column));
            }
        }
        Map<String, Object> ordered = new LinkedHashMap<>();
        answer.forEach((name, value) ->
                ordered.put((String) moves.getOrDefault(name, name), value));
        return ordered;
    }

    private List<Object> inOrder(Spot spot, List<Object> key, List<Object> expected,
            List<Object> actual) {
        return CobeqRows.matchedOrder(expected.size(), actual.size(), (wanted, got) -> {
            Object ours = expected.get(wanted);
            boolean isKeyed = !key.isEmpty() && ours instanceof Map && bytesOf(ours) == null;
            return agrees(() -> entry(spot.entry(wanted, ours), isKeyed ? only(key, ours) : ours,
                    isKeyed ? only(key, actual.get(got)) : actual.get(got)));
        }).stream().map(actual::get).collect(Collectors.toList());
    }

    private void members(Spot spot, Map<String, Object> expected, Map<String, Object> actual) {
        expected.forEach((key, value) -> {
            Spot member = spot.member(key);
            if (omits(spot, key)) {
                return;
            }
            if (!actual.containsKey(key)) {
                if (!omitsAll(member, value)) {
                    differ(member.path, value, NOTHING, "");
                }
            } else if (!spot.is("call") || !key.equals("options")) {
                field(member, value, actual.get(key));
            } else if (!sortedOptions(value).equals(sortedOptions(actual.get(key)))) {
                differ(member.path, value, actual.get(key), "");
            }
        });
        actual.forEach((key, value) -> {
            if (!expected.containsKey(key) && isUnexpected(spot, key, value)) {
                differ(spot.member(key).path, NOTHING, value, "");
            }
        });
    }

    private boolean isUnexpected(Spot owner, String key, Object value) {
        Spot spot = owner.member(key);
        if (omits(owner, key)) {
            return false;
        }
        if (STORED.containsKey(spot.level) && value instanceof Map) {
            return CobeqJson.object(value).entrySet().stream()
                    .anyMatch(file -> isUnexpected(spot, file.getKey(), file.getValue()));
        }
        if (owner.is("answer")) {
            return tellsOfAnEffect(key, value);
        }
        if (STORED.containsKey(owner.level)) {
            return changesFile(owner, spot, value);
        }
        boolean isEffect = owner.is("$written") || owner.is("call") && key.equals("options");
        return isEffect ? holdsAnything(value) : changesRecord(key, value);
    }

    /** Of a file or table that the program does not update. */
    private boolean changesFile(Spot owner, Spot file, Object records) {
        if (records == null || expect.containsKey("$abend")) {
            return false;
        }
        List<Object> actual = CobeqJson.list(records);
        List<Object> last = new ArrayList<>(
                file.is("file") ? recordsOf(expect, "$written", file.name) : List.of());
        if (last.isEmpty() || last.size() != actual.size()) {
            Stream.concat(Stream.of(given), CobeqJson.list(given.get("$before")).stream())
                    .map(call -> recordsOf(call, owner.name, file.name))
                    .filter(first -> !first.isEmpty()).findFirst()
                    .ifPresent(first -> last.addAll(0, first));
        }
        return !(records instanceof List) || !agrees(() -> rows(file, last, actual));
    }

    private Object described(Spot spot, String key, Object otherwise) {
        return fields.getOrDefault(spot.name, Map.of()).getOrDefault(key, otherwise);
    }

    private boolean isKeyed(Spot spot, List<Object> records) {
        return spot.is("file")
                && (!records.isEmpty() && CobeqJson.object(records.get(0)).containsKey("$key")
                        || fields.keySet().stream().anyMatch(name -> fields.get(name)
                                .containsKey("isKey") && name.split("\\.")[0].equals(spot.name)));
    }

    /** -1 if the two have another key and differ in most columns. */
    private int distance(Spot row, Object expected, Object actual) {
        if (!(expected instanceof Map && actual instanceof Map)) {
            return -1;
        }
        Map<String, Object> ours = CobeqJson.object(expected);
        Map<String, Object> theirs = CobeqJson.object(actual);
        Set<String> different = ours.keySet().stream()
                .filter(name -> !omits(row, name) && !(theirs.containsKey(name)
                        && agrees(() -> field(row.member(name), ours.get(name), theirs.get(name)))))
                .collect(Collectors.toSet());
        List<String> keys = ours.keySet().stream()
                .filter(name -> name.equals("$key")
                        || described(row.member(name), "isKey", false).equals(true))
                .collect(Collectors.toList());
        if (!keys.isEmpty()
                && keys.stream().noneMatch(name -> different.contains(name) || omits(row, name))) {
            return 0;
        }
        return 2 * different.size() <= ours.size() ? 1 + different.size() : -1;
    }

    /** In any order. A difference has the position of the expected row. */
    private void rows(Spot spot, List<Object> expected, List<Object> actual) {
        List<Integer> owners = CobeqRows.owners(expected.size(), actual.size(),
                (at, got) ->
                        agrees(() -> entry(spot.entry(at, null), expected.get(at), actual.get(got))),
                (at, got) -> distance(spot.entry(at, null), expected.get(at), actual.get(got)));
        for (int at = 0; at < expected.size(); at++) {
            if (owners.contains(at)) {
                entry(spot.entry(at, null), expected.get(at), actual.get(owners.indexOf(at)));
            } else {
                differ(spot.entry(at, null).path, expected.get(at), NOTHING, "it is missing");
            }
        }
        for (int got = 0, at = expected.size(); got < actual.size(); got++) {
            if (owners.get(got) < 0) {
                differ(spot.entry(at++, null).path, NOTHING, actual.get(got), "it is extra");
            }
        }
    }

    private void entries(Spot spot, List<Object> expected, List<Object> actual) {
        int shared = Math.min(expected.size(), actual.size());
        for (int index = 0; index < shared; index++) {
            Spot entry = spot.entry(index, expected.get(index));
            String made = entry.is("call") ? nameOfCall(actual.get(index)) : null;
            // Once another request has been made, those that follow are out of step.
            if (made != null && !made.equals(entry.name)) {
                differ(entry.path + ".call", entry.name, made, "");
                return;
            }
            entry(entry, expected.get(index), actual.get(index));
        }
        if (expected.size() != actual.size()) {
            differ(spot.path + "[" + shared + "]",
                    shared < expected.size() ? expected.get(shared) : NOTHING,
                    shared < actual.size() ? actual.get(shared) : NOTHING,
                    "the list has " + actual.size() + " entries, not " + expected.size());
        }
    }

    private void field(Spot spot, Object expected, Object actual) {
        boolean isWritten =
                expected instanceof String && WRITTEN_NUMBER.matcher((String) expected).matches();
        boolean looksLikeNumber = (isWritten ? actual : expected) instanceof CobeqJson.Numeral;
        values(spot, expected, actual, looksLikeNumber);
    }

    private void entry(Spot spot, Object expected, Object actual) {
        values(spot, expected, actual, expected instanceof CobeqJson.Numeral);
    }

    private void values(Spot spot, Object expected, Object actual, boolean looksLikeNumber) {
        if (bytesOf(expected) != null) {
            if (!Objects.equals(bytesOf(expected), bytesOf(actual))) {
                differ(spot.path, expected, actual, "");
            }
        } else if (expected instanceof Map && actual instanceof Map) {
            members(spot, CobeqJson.object(expected), CobeqJson.object(actual));
        } else if (expected instanceof List && actual instanceof List) {
            List<Object> wanted = CobeqJson.list(expected);
            List<Object> got = CobeqJson.list(actual);
            if (spot.is("table") || isKeyed(spot, wanted)) {
                rows(spot, wanted, got);
                return;
            }
            List<Object> key = CobeqJson.list(leeway("unordered", spot).get("key"));
            boolean isUnordered = allows("unordered", spot);
            entries(spot, wanted, isUnordered ? inOrder(spot, key, wanted, got) : got);
        } else {
            String format = (String) leeway("date", spot).get("format");
            Object kind = described(spot, "kind", looksLikeNumber ? "number" : "text");
            String note = fault(spot, kind.equals("number"), expected,
                    format == null ? actual : dateInFormat(actual, format));
            if (note != null) {
                differ(spot.path, expected, actual, note);
            }
        }
    }

    /** Null if two plain values are equal; else a note, which may be empty. */
    private String fault(Spot spot, boolean isNumber, Object expected, Object actual) {
        if (CobeqJson.object(actual).containsKey("unmapped")) {
            return "its mapping has no such value";
        }
        if (isBlank(expected) && isBlank(actual) && allows("null-is-blank", spot)) {
            return null;
        }
        BigDecimal wanted = isNumber ? decimalOf(expected) : null;
        if (wanted != null) {
            BigDecimal got = decimalOf(actual);
            if (got == null) {
                return "that is not a number";
            }
            Object within = leeway("tolerance", spot).getOrDefault("within", "0");
            if (got.subtract(wanted).abs().compareTo(decimalOf(within)) <= 0) {
                return null;
            }
            return allows("tolerance", spot) ? "the tolerance is " + within : "";
        }
        if (!(expected instanceof String)) {
            return CobeqJson.write(expected).equals(CobeqJson.write(actual)) ? null : "";
        }
        if (!(actual instanceof String)) {
            return "the field is text";
        }
        if (described(spot, "usage", "").toString().startsWith("TIME")) {
            return CobeqRows.canonicalTime((String) expected)
                    .equals(CobeqRows.canonicalTime((String) actual)) ? null : "";
        }
        boolean isEqual = allows("trailing-spaces", spot)
                ? trimmed((String) expected).equals(trimmed((String) actual))
                : expected.equals(actual);
        return isEqual ? null : "";
    }

    private static String nameOfCall(Object call) {
        Object name = CobeqJson.object(call).get("call");
        return name instanceof String ? (String) name : null;
    }

    static BigDecimal decimalOf(Object value) {
        Object text = value instanceof CobeqJson.Numeral ? ((CobeqJson.Numeral) value).text : value;
        if (!(text instanceof String) || ((String) text).length() > MOST_PLACES) {
            return null;
        }
        Matcher match = DECIMAL.matcher((String) text);
        boolean isDecimal = match.matches()
                && (match.group(1) == null || Integer.parseInt(match.group(1)) <= MOST_PLACES);
        return isDecimal ? new BigDecimal((String) text) : null;
    }

    static String bytesOf(Object value) {
        Map<String, Object> members = CobeqJson.object(value);
        Object hex = members.size() == 1 ? members.get("hex") : null;
        String digits = hex instanceof String ? (String) hex : "?";
        boolean isHex = digits.length() % 2 == 0 && digits.matches("\\p{XDigit}*");
        return isHex ? digits.toLowerCase(Locale.ROOT) : null;
    }

    static String trimmed(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static boolean isBlank(Object value) {
        return value == null || value instanceof String && trimmed((String) value).isEmpty();
    }

    private static boolean holdsAnything(Object value) {
        if (value instanceof Map) {
            return CobeqJson.object(value).values().stream().anyMatch(CobeqCompare::holdsAnything);
        }
        return value != null && !value.equals(List.of());
    }

    private static boolean tellsOfAnEffect(String key, Object value) {
        if (key.equals("$abend")) {
            return value != null;
        }
        if (key.equals("$returnCode")) {
            BigDecimal code = decimalOf(value);
            return value != null && (code == null || code.signum() != 0);
        }
        return EFFECT_KEYS.contains(key)
                ? holdsAnything(value) : key.startsWith("$") && !GIVEN_KEYS.contains(key);
    }

    private static boolean changesRecord(String key, Object value) {
        if (key.startsWith("FILLER(")) {
            return !isBlank(value);
        }
        return key.startsWith("$") && !key.equals("$key")
                && !(key.equals("$verb") && "WRITE".equals(value));
    }

    private static List<Object> recordsOf(Object values, String key, String file) {
        return CobeqJson.list(CobeqJson.object(CobeqJson.object(values).get(key)).get(file));
    }

    private static Object sortedOptions(Object options) {
        if (!(options instanceof List)) {
            return CobeqJson.write(options);
        }
        return CobeqJson.list(options).stream().map(CobeqJson::write).sorted()
                .collect(Collectors.toList());
    }

    private static Object only(List<Object> key, Object entry) {
        Map<String, Object> members = new LinkedHashMap<>(CobeqJson.object(entry));
        members.keySet().retainAll(key);
        return entry instanceof Map ? members : entry;
    }

    static Object dateInFormat(Object value, String format) {
        String iso = value instanceof String ? (String) value : "";
        if (!iso.matches("\\d{4}-\\d\\d-\\d\\d") || iso.compareTo("1601") < 0) {
            return value;
        }
        try {
            int day = LocalDate.parse(iso).getDayOfYear();
            return format.replaceFirst("YYYY", iso.substring(0, 4))
                    .replaceFirst("YY", iso.substring(2, 4))
                    .replaceFirst("MM", iso.substring(5, 7))
                    .replaceFirst("DDD", String.format(Locale.ROOT, "%03d", day))
                    .replaceFirst("DD", iso.substring(8));
        } catch (DateTimeException noSuchDay) {
            return value;
        }
    }
}
