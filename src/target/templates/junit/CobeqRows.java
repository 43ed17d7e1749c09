// Written by `cobeq export`, which replaces this file.
package acceptance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntBinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pairs the rows that may come in any order, and spells their times in one way. */
final class CobeqRows {
    private static final Pattern TIME = Pattern.compile(
            "(?:(\\d{4}-\\d\\d-\\d\\d)[T ])?(\\d\\d:\\d\\d)(?::(\\d\\d)(?:\\.(\\d+))?)?");

    private CobeqRows() {}

    static String canonicalTime(String text) {
        Matcher match = TIME.matcher(text);
        if (!match.matches()) {
            return text;
        }
        String whole = (match.group(1) == null ? "" : match.group(1) + "T") + match.group(2) + ":"
                + Objects.toString(match.group(3), "00") + "."
                + Objects.toString(match.group(4), "");
        return whole.replaceFirst("\\.0*$|0+$", "");
    }

    /**
     * For each actual row its expected one, or -1: equal rows first, then the nearest. Different
     * rows have a distance below 0.
     */
    static List<Integer> owners(int expected, int actual, BiPredicate<Integer, Integer> isEqual,
            IntBinaryOperator distance) {
        List<Integer> owners = new ArrayList<>(Collections.nCopies(actual, -1));
        List<Integer> left = new ArrayList<>();
        for (int wanted = 0; wanted < expected; wanted++) {
            if (!place(wanted, owners, new HashSet<>(), isEqual)) {
                left.add(wanted);
            }
        }
        List<int[]> near = new ArrayList<>();
        for (int wanted : left) {
            IntStream.range(0, actual).filter(got -> owners.get(got) < 0).forEach(
                    got -> near.add(new int[] {distance.applyAsInt(wanted, got), wanted, got}));
        }
        near.sort(Comparator.comparingInt(pair -> pair[0]));
        for (int[] pair : near) {
            if (pair[0] >= 0 && owners.get(pair[2]) < 0 && !owners.contains(pair[1])) {
                owners.set(pair[2], pair[1]);
            }
        }
        return owners;
    }

    /** A row with an unset column equals several, so it may have to give its partner up. */
    private static boolean place(int wanted, List<Integer> owners, Set<Integer> tried,
            BiPredicate<Integer, Integer> isEqual) {
        for (boolean takesOver : List.of(false, true)) {
            for (int got = 0; got < owners.size(); got++) {
                int owner = owners.get(got);
                if (owner >= 0 != takesOver || tried.contains(got) || !isEqual.test(wanted, got)) {
                    continue;
                }
                tried.add(got);
                if (owner < 0 || place(owner, owners, tried, isEqual)) {
                    owners.set(got, wanted);
                    return true;
                }
            }
        }
        return false;
    }

    /** The actual entries, each in the place of the first expected one that it matches. */
    static List<Integer> matchedOrder(int expected, int actual,
            BiPredicate<Integer, Integer> matches) {
        List<Integer> free = IntStream.range(0, actual).boxed().collect(Collectors.toList());
        List<Integer> order = new ArrayList<>();
        for (int index = 0; index < expected; index++) {
            int wanted = index;
            Integer partner =
                    free.stream().filter(got -> matches.test(wanted, got)).findFirst().orElse(null);
            free.remove(partner);
            order.add(partner);
        }
        order.replaceAll(partner -> partner != null || free.isEmpty() ? partner : free.remove(0));
        order.removeIf(Objects::isNull);
        order.addAll(free);
        return order;
    }
}
