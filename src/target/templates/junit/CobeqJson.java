// Written by `cobeq export`, which replaces this file.
package acceptance;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSON whose numbers keep their text, so that none passes through a double. */
final class CobeqJson {
    /** cobeq reads 64 levels, and a line of results takes one of them. */
    private static final int DEEPEST = 63;
    private static final Pattern WORD =
            Pattern.compile("true|false|null|-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?");
    private static final Pattern ESCAPE = Pattern.compile("[\"\\\\/bfnrt]|u\\p{XDigit}{4}");

    /** A JSON number as it was written. */
    static final class Numeral {
        final String text;

        Numeral(String text) {
            this.text = text;
        }
    }

    private final String text;
    private int at;

    private CobeqJson(String text) {
        this.text = text;
    }

    /** Gives a Map, a List, a String, a Numeral, a Boolean or null. */
    static Object parse(String text) {
        CobeqJson parser = new CobeqJson(text);
        Object value = parser.value();
        parser.skipSpaces();
        parser.require(parser.at == text.length());
        return value;
    }

    /** A copy of what parse gave, with a BigDecimal for each number. */
    static Object plain(Object value) {
        if (value instanceof Numeral) {
            return new BigDecimal(((Numeral) value).text);
        }
        if (value instanceof Map) {
            Map<String, Object> members = new LinkedHashMap<>(object(value));
            members.replaceAll((key, member) -> plain(member));
            return members;
        }
        if (value instanceof List) {
            List<Object> entries = new ArrayList<>(list(value));
            entries.replaceAll(CobeqJson::plain);
            return entries;
        }
        return value;
    }

    /** Empty if the value is no object. */
    @SuppressWarnings("unchecked")
    static Map<String, Object> object(Object value) {
        return value instanceof Map ? (Map<String, Object>) value : Map.of();
    }

    /** Empty if the value is no list. */
    @SuppressWarnings("unchecked")
    static List<Object> list(Object value) {
        return value instanceof List ? (List<Object>) value : List.of();
    }

    /** On one line. It takes what parse gives, and what an adapter may return. */
    static String write(Object value) {
        return write(value, 0);
    }

    private static String write(Object value, int depth) {
        if (value instanceof Numeral) {
            return ((Numeral) value).text;
        }
        if (value == null || value instanceof Boolean || value instanceof Number) {
            return String.valueOf(value);
        }
        if (value instanceof CharSequence || value instanceof Character || value instanceof Enum
                || value instanceof Temporal) {
            return quote(value.toString());
        }
        if (depth >= DEEPEST) {
            throw new IllegalArgumentException("it is nested more than " + DEEPEST + " deep");
        }
        if (value instanceof Object[]) {
            return write(Arrays.asList((Object[]) value), depth);
        }
        if (value instanceof Collection) {
            StringJoiner entries = new StringJoiner(", ", "[", "]");
            ((Collection<?>) value).forEach(entry -> entries.add(write(entry, depth + 1)));
            return entries.toString();
        }
        if (value instanceof Map) {
            StringJoiner members = new StringJoiner(", ", "{", "}");
            ((Map<?, ?>) value).forEach((key, member) ->
                    members.add(quote(String.valueOf(key)) + ": " + write(member, depth + 1)));
            return members.toString();
        }
        throw new IllegalArgumentException("a " + value.getClass().getName() + " is no JSON value");
    }

    private static String quote(String text) {
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("a string has half a surrogate pair");
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ') {
                quoted.append(String.format("\\u%04x", (int) letter));
            } else {
                quoted.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        return quoted.append('"').toString();
    }

    private Object value() {
        if (take('"')) {
            return restOfString();
        }
        if (take('[')) {
            return restOfList();
        }
        if (take('{')) {
            return restOfObject();
        }
        String word = match(WORD);
        if (Character.isLetter(word.charAt(0))) {
            return word.equals("null") ? null : Boolean.valueOf(word);
        }
        require(Double.isFinite(Double.parseDouble(word)));
        return new Numeral(word);
    }

    private List<Object> restOfList() {
        List<Object> entries = new ArrayList<>();
        while (!take(']')) {
            require(entries.isEmpty() || take(','));
            entries.add(value());
        }
        return entries;
    }

    private Map<String, Object> restOfObject() {
        Map<String, Object> members = new LinkedHashMap<>();
        while (!take('}')) {
            require((members.isEmpty() || take(',')) && take('"'));
            String key = restOfString();
            if (members.containsKey(key)) {
                throw new IllegalArgumentException("the key " + quote(key) + " is there twice");
            }
            require(take(':'));
            members.put(key, value());
        }
        return members;
    }

    private String restOfString() {
        StringBuilder string = new StringBuilder();
        while (true) {
            require(at < text.length() && text.charAt(at) >= ' ');
            char letter = text.charAt(at++);
            if (letter == '"') {
                return string.toString();
            }
            if (letter == '\\') {
                String escape = match(ESCAPE);
                letter = escape.length() > 1
                        ? (char) Integer.parseInt(escape.substring(1), 16)
                        : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape));
            }
            string.append(letter);
        }
    }

    private String match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        require(matcher.lookingAt());
        at = matcher.end();
        return matcher.group();
    }

    private boolean take(char mark) {
        skipSpaces();
        boolean isThere = at < text.length() && text.charAt(at) == mark;
        at += isThere ? 1 : 0;
        return isThere;
    }

    private void skipSpaces() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("this is not JSON, at character " + (at + 1));
        }
    }
}
