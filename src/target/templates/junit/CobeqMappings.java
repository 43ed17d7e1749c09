// Written by `cobeq export`, which replaces this file.
package acceptance;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Year;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** From a fixture's values to a service's own and back, as `cobeq run` maps them. */
final class CobeqMappings {
    /** One key of a service, and the fields that it stands for. */
    private final class Key {
        final String name;
        final List<String> fields;
        final Map<String, Object> form;
        final List<String> parts;
        final int firstYear;
        final boolean hasDefaults;

        Key(String name, List<String> fields, Map<String, Object> form) {
            this.name = name;
            this.fields = fields;
            this.form = form;
            parts = texts(form.get("parts"));
            firstYear = CobeqCompare.decimalOf(form.getOrDefault("firstYear", "0")).intValue();
            hasDefaults = defaults.keySet().containsAll(fields);
        }

        void toService(String owner, Map<String, Object> members) {
            List<String> names = namesUnder(owner);
            // An input that `given` leaves out is zero or spaces, which the service must be told.
            boolean isImplied = owner.isEmpty() && inputs.contains(fields.get(0))
                    && (hasDefaults || names.stream().anyMatch(members::containsKey));
            if (!isImplied && !members.keySet().containsAll(names)) {
                return;
            }
            List<Object> values = new ArrayList<>();
            for (int at = 0; at < names.size(); at++) {
                values.add(members.getOrDefault(names.get(at), valueOf(fields.get(at), "")));
            }
            members.keySet().removeAll(names);
            if (hasDefaults && IntStream.range(0, fields.size()).allMatch(at ->
                    isSame(fields.get(at), values.get(at), defaults.get(fields.get(at))))) {
                return;
            }
            Object plain = values.size() == 1 ? values.get(0) : values;
            Object image = image(values);
            // As it is, the service may take it for another value.
            members.put(name.substring(owner.length()),
                    image != null ? image : preimage(plain).isEmpty() ? plain : unmapped(plain));
        }

        void fromService(String owner, Map<String, Object> members) {
            List<String> names = namesUnder(owner);
            boolean isThere = members.containsKey(name.substring(owner.length()));
            Object answered = members.remove(name.substring(owner.length()));
            // A date that is answered in parts is missing, and is not left out.
            boolean isInParts = members.keySet().removeAll(names) && !isThere;
            boolean isDefault = hasDefaults && answered == null && !isInParts;
            List<Object> values = isThere ? valuesOf(answered) : List.of();
            for (int at = 0; at < names.size() && (isDefault || isThere); at++) {
                String field = fields.get(at);
                members.put(names.get(at),
                        isDefault ? valueOf(field, defaults.get(field)) : values.get(at));
            }
        }

        private List<String> namesUnder(String owner) {
            return fields.stream().map(field -> field.substring(owner.length()))
                    .collect(Collectors.toList());
        }

        private List<Object> valuesOf(Object answered) {
            List<Object> values = preimage(answered);
            if (!values.isEmpty()) {
                return values;
            }
            List<Object> plain = fields.size() > 1 ? CobeqJson.list(answered)
                    : Collections.singletonList(answered);
            return plain.size() == fields.size() && image(plain) == null ? plain
                    : Collections.nCopies(fields.size(), unmapped(answered));
        }

        private Object image(List<Object> values) {
            if (parts.isEmpty()) {
                return CobeqJson.object(form.get("values")).entrySet().stream()
                        .filter(code -> isSame(fields.get(0), values.get(0), code.getKey()))
                        .map(Map.Entry::getValue).findFirst()
                        .orElse(values.get(0) == null ? null : form.get("other"));
            }
            StringBuilder date = new StringBuilder();
            for (int at = 0; at < parts.size(); at++) {
                String part = charactersOf(fields.get(at), values.get(at), parts.get(at).length());
                if (part.length() != parts.get(at).length()) {
                    return null;
                }
                date.append(part);
            }
            return isoOfDate(date.toString(), String.join("", parts), firstYear);
        }

        /** Empty if no values have this image. */
        private List<Object> preimage(Object image) {
            if (parts.isEmpty()) {
                return CobeqJson.object(form.get("values")).entrySet().stream()
                        .filter(code -> code.getValue().equals(image)).limit(1)
                        .map(code -> valueOf(fields.get(0), code.getKey()))
                        .collect(Collectors.toList());
            }
            String date = dateOfIso(image, String.join("", parts), firstYear);
            List<Object> values = new ArrayList<>();
            for (int at = 0; date != null && at < parts.size(); at++) {
                values.add(valueOf(fields.get(at), date.substring(0, parts.get(at).length())));
                date = date.substring(parts.get(at).length());
            }
            return values;
        }
    }

    private final List<Key> keys = new ArrayList<>();
    private final Map<String, String> defaults = new LinkedHashMap<>();
    private final Set<Object> numbers = new HashSet<>();
    private final Set<Object> inputs = new HashSet<>();
    private final Set<Object> inRecords = new HashSet<>();

    CobeqMappings(Map<String, Object> suite) {
        for (String list : List.of("recordFields", "fields")) {
            for (Map<String, Object> field : objects(suite.get(list))) {
                if ("number".equals(field.get("kind"))) {
                    numbers.add(field.get("key"));
                }
                if (list.equals("recordFields")) {
                    inRecords.add(field.get("key"));
                } else if (Boolean.TRUE.equals(field.get("input"))) {
                    inputs.add(field.get("key"));
                }
            }
        }
        List<Map<String, Object>> normalisations = objects(suite.get("normalisations"));
        normalisations.stream().filter(one -> "default".equals(one.get("kind"))).forEach(one ->
                texts(one.get("fields")).forEach(name ->
                        defaults.put(name, (String) one.getOrDefault("value", ""))));
        Set<String> formed = new HashSet<>();
        for (Map<String, Object> one : normalisations) {
            if (List.of("iso-date", "boolean", "enum").contains(one.get("kind"))) {
                List<String> fields = texts(one.get("fields"));
                List<String> names = texts(one.getOrDefault("key", fields));
                int count = Math.max(texts(one.get("parts")).size(), 1);
                for (int at = 0; at < names.size(); at++) {
                    List<String> own = fields.subList(at * count, (at + 1) * count);
                    keys.add(new Key(names.get(at), own, one));
                }
                formed.addAll(fields);
            }
        }
        defaults.keySet().stream().filter(name -> !formed.contains(name))
                .forEach(name -> keys.add(new Key(name, List.of(name), Map.of())));
    }

    Map<String, Object> toService(Object given) {
        return changed(given, true);
    }

    Map<String, Object> fromService(Object answer) {
        return changed(answer, false);
    }

    private Map<String, Object> changed(Object whole, boolean isGiven) {
        if (keys.isEmpty()) {
            return CobeqJson.object(whole);
        }
        Map<String, Object> copy = CobeqJson.object(CobeqJson.parse(CobeqJson.write(whole)));
        visit(copy, (owner, members) -> {
            for (Key key : keys) {
                if (inRecords.contains(key.fields.get(0)) == owner.isEmpty()
                        || !key.name.startsWith(owner)) {
                    continue;
                }
                if (isGiven) {
                    key.toService(owner, members);
                } else {
                    key.fromService(owner, members);
                }
            }
        });
        return copy;
    }

    /** Each record, reply and call, with the start of its members' names; and then the top. */
    private static void visit(Map<String, Object> whole,
            BiConsumer<String, Map<String, Object>> change) {
        for (String key : List.of("$files", "$tables", "$written", "$replies")) {
            CobeqJson.object(whole.get(key)).forEach((name, records) ->
                    objects(records).forEach(record -> visitRecord(name, record, change)));
        }
        objects(whole.get("$calls"))
                .forEach(call -> visitRecord(String.valueOf(call.get("call")), call, change));
        objects(whole.get("$before")).forEach(earlier -> visit(earlier, change));
        change.accept("", whole);
    }

    private static void visitRecord(String name, Object record,
            BiConsumer<String, Map<String, Object>> change) {
        if (record instanceof Map && CobeqCompare.bytesOf(record) == null) {
            Map<String, Object> members = CobeqJson.object(record);
            members.forEach((key, member) -> visitRecord(name + "." + key, member, change));
            change.accept(name + ".", members);
        }
    }

    private Object valueOf(String field, String spelling) {
        boolean isWhole = numbers.contains(field) && spelling.matches("\\d*");
        return isWhole ? new CobeqJson.Numeral(new BigDecimal("0" + spelling).toString())
                : spelling;
    }

    private boolean isSame(String field, Object value, String spelling) {
        if (!numbers.contains(field)) {
            return value instanceof String
                    && CobeqCompare.trimmed((String) value).equals(CobeqCompare.trimmed(spelling));
        }
        BigDecimal number = CobeqCompare.decimalOf(value);
        BigDecimal other = CobeqCompare.decimalOf(spelling.isEmpty() ? "0" : spelling);
        return number != null && other != null && number.compareTo(other) == 0;
    }

    private String charactersOf(String field, Object value, int width) {
        if (!numbers.contains(field)) {
            return value instanceof String ? CobeqCompare.trimmed((String) value) : "";
        }
        BigDecimal number = CobeqCompare.decimalOf(value);
        String digits = number == null ? "" : number.stripTrailingZeros().toPlainString();
        return digits.matches("\\d+") ? "0".repeat(Math.max(width - digits.length(), 0)) + digits
                : "";
    }

    /** Month 13 stays month 13, but a day of the year must exist. */
    private static String isoOfDate(String date, String format, int firstYear) {
        if (!date.replaceAll("\\d", "9").equals(format.replaceAll("[CYMD]", "9"))) {
            return null;
        }
        Map<Character, String> digits = new HashMap<>(Map.of('C', "", 'M', ""));
        for (int at = 0; at < date.length(); at++) {
            digits.merge(format.charAt(at), date.substring(at, at + 1), String::concat);
        }
        String year = digits.get('C') + digits.get('Y');
        if (year.length() == 2) {
            year = "" + (firstYear + Math.floorMod(Integer.parseInt(year) - firstYear, 100));
        }
        if (!digits.get('M').isEmpty()) {
            return year + "-" + digits.get('M') + "-" + digits.get('D');
        }
        int number = Integer.parseInt(year);
        int day = Integer.parseInt(digits.get('D'));
        boolean exists = number >= 1601 && day >= 1 && day <= Year.of(number).length();
        return exists ? LocalDate.ofYearDay(number, day).toString() : null;
    }

    private static String dateOfIso(Object value, String format, int firstYear) {
        String iso = value instanceof String ? (String) value : "";
        if (!iso.matches("\\d{4}-\\d\\d-\\d\\d")) {
            return null;
        }
        String day = format.contains("M") ? iso : (String) CobeqCompare.dateInFormat(iso, "DDD");
        Map<Character, String> digits = new HashMap<>(Map.of('C', iso.substring(0, 2),
                'Y', iso.substring(0, 4), 'M', iso.substring(5, 7), 'D', day));
        char[] date = format.toCharArray();
        // From the right, so that YY takes the last two digits of the year.
        for (int at = date.length - 1; at >= 0; at--) {
            String left = digits.getOrDefault(date[at], format.substring(at, at + 1));
            digits.replace(date[at], left.substring(0, left.length() - 1));
            date[at] = left.charAt(left.length() - 1);
        }
        return iso.equals(isoOfDate(new String(date), format, firstYear)) ? new String(date) : null;
    }

    private static Object unmapped(Object value) {
        return Collections.singletonMap("unmapped", value);
    }

    private static List<String> texts(Object list) {
        return CobeqJson.list(list).stream().map(String::valueOf).collect(Collectors.toList());
    }

    private static List<Map<String, Object>> objects(Object list) {
        return CobeqJson.list(list).stream().filter(Map.class::isInstance).map(CobeqJson::object)
                .collect(Collectors.toList());
    }
}
