#include "cobeq/formats/causes.hpp"

#include "descriptions.hpp"

namespace cobeq::formats {

Description describe(Difference& difference) {
  return {{always("key", difference.key, "With the way into a `$` key, as in `$display[2]`."),
           ifAny("expected", difference.expected, "Left out if no value is expected."),
           ifAny("actual", difference.actual, "Left out if the answer has no value."),
           ifAny("note", difference.note)},
          "difference"};
}

Description describe(DecidingTest& test) {
  return {{always("file", test.file), always("line", test.line), always("text", test.text),
           always("holds", test.holds)}};
}

Description describe(Cause& cause) {
  return {{always("id", cause.id),
           always("tested", cause.isTested, "Experiments found it; else it groups like failures."),
           always("count", cause.count, "The failures that it explains."),
           always("outputs", cause.outputs, "The keys that differ on `given`."),
           always("when", cause.when, "The conditions under which it was seen to differ."),
           ifAny("tried", cause.tried, "The inputs that were seen to meet `when`."),
           ifAny("differed", cause.differed, "Those of them that differed in this way."),
           ifAny("largest", cause.largest, "The greatest difference in an amount."),
           ifAny("largestOutput", cause.largestOutput),
           always("class", cause.fixtureClass, "That of `given`."),
           ifAny("classReason", cause.classReason),
           always("given", cause.given, "The plainest input that shows it.").with(isGiven),
           ifAny("after", cause.after, "The request that must come before it.").with(isGiven),
           ifAny("matters", cause.matters, "The values of `given` that could not be made plain."),
           ifAny("passesWith", cause.passesWith, "With any one of these values, it passes."),
           ifAny("expect", cause.expect).with(isExpect),
           ifAny("differences", cause.differences),
           ifAny("fault", cause.fault, "Why there was no answer."),
           ifAny("tests", cause.tests, "The tests of the COBOL that decide on `given`."),
           ifAny("provenance", cause.provenance, "Where the expected values came from."),
           ifAny("fires", cause.fires, "The rules that `given` fires."),
           ifAny("hint", cause.hint),
           ifAny("restsOn", cause.restsOn, "Working rules, and differences of the platforms."),
           ifAny("check", cause.check, "What GnuCOBOL made of an input that rests on those."),
           ifAny("rules", cause.rules, "The rules in which it lies."),
           ifAny("fixtures", cause.fixtures, "The failed fixtures that it explains.")},
          "cause"};
}

Value toValue(const std::vector<Difference>& differences) { return encode(differences); }

Value toValue(const std::vector<Cause>& causes) { return encode(causes); }

}  // namespace cobeq::formats
