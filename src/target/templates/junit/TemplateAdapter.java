package acceptance;

import java.util.Map;

/** Joins the suite to your service. This file is yours: `cobeq export` never replaces it. */
final class TemplateAdapter {
    private TemplateAdapter() {}

    // EXAMPLE
    /**
     * Returns the outputs as a Map, or as JSON text. A JSON number comes as a BigDecimal, and a
     * number with decimals as a String. Return any Number or a String. CobeqJson.write(given)
     * makes the body of a request.
     */
    static Object decide(Map<String, Object> given) throws Exception {
        throw new UnsupportedOperationException("call your service in TemplateAdapter.java");
    }
}
