// Written by `cobeq export`, which replaces this file. Your code goes in TemplateAdapter.java.
package acceptance;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** A test for each fixture of the suite among this package's resources, tagged with its class. */
class TemplateTest {
    private static final String HASH =
            "SUITE_HASH";
    private static CobeqSuite suite;

    @BeforeAll
    static void readSuite() throws Exception {
        suite = new CobeqSuite("Template", HASH);
    }

    // FACTORIES
    private static Stream<DynamicTest> testsOf(String name) {
        return suite.fixtures()
                .filter(fixture -> name.equals(fixture.getOrDefault("class", "")))
                .map(fixture -> DynamicTest.dynamicTest((String) fixture.get("id"),
                        () -> suite.check(fixture, TemplateAdapter::decide)));
    }
}
