// Written by `cobeq export`, which replaces this file. Your code goes in TemplateAdapter.java.
package acceptance;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A test for each fixture of the suite among this package's resources. */
class TemplateTest {
    private static final String HASH =
            "SUITE_HASH";

    @TestFactory
    Stream<DynamicTest> fixtures() throws Exception {
        CobeqSuite suite = new CobeqSuite("Template", HASH);
        return suite.fixtures().map(fixture -> DynamicTest.dynamicTest(
                (String) fixture.get("id"), () -> suite.check(fixture, TemplateAdapter::decide)));
    }
}
