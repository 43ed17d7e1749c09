#include "wording.hpp"

#include <algorithm>
#include <array>

#include "cobeq/formats/reasons.hpp"

namespace cobeq::search {
namespace {

struct Wording {
  Says kind;
  std::string_view words;
};

constexpr auto wordings = std::to_array<Wording>({
    {Says::Nothing, ""},
    {Says::Fires, "fires {}"},
    {Says::Is, "{} is {}"},
    {Says::Exactly, "{} is exactly {}"},
    {Says::OtherThan, "{} is other than {}"},
    {Says::JustBelow, "{} is just below {}"},
    {Says::JustAbove, "{} is just above {}"},
    {Says::ForName, "{}, for {}"},
    {Says::DoesNotHold, "{} does not hold"},
    {Says::Declared, "{} is {}, which {} declares"},
    {Says::Undeclared, "{} has a value that no 88-level declares"},
    {Says::JustTooLarge, "{} is given a value just too large for it"},
    {Says::TooLarge, "{} is given a value too large for it, since none at its limit was found"},
    {Says::JustFits, "{} is given a value that just fits"},
    {Says::Fits, "{} is given a value that fits, since none at its limit was found"},
    {Says::LosesSign, "{} has no sign, and is given a negative value"},
    {Says::Cut, "{} is cut where rounding would go up"},
    {Says::Tie, "{} is rounded from exactly half a unit"},
    {Says::RoundedDown, "{} is rounded down from under half a unit"},
    {Says::RoundedUp, "{} is rounded up"},
    {Says::Largest, "{} is at its largest"},
    {Says::Smallest, "{} is at its smallest"},
    {Says::LastOfMonth, "{} is {}, the last of its month"},
    {Says::UsesRow, "uses row {} of {}"},
    {Says::Performs, "performs {} from {}"},
    {Says::PerformsFromStart, "performs {} from the start"},
    {Says::Passes, "{} makes {}"},
    {Says::Answers, "{} answers {}"},
    {Says::AnswersLater, "{} answers {} the {} time"},
    {Says::BreaksProperty, "breaks a property of the configuration"},
    {Says::LeftOut, "{} is left out"},
    {Says::PartLeftOut, "{} leaves out {}"},
    {Says::StepLeftOut, "{} leaves out the step of {}"},
    {Says::FirstValueLeftOut, "{} leaves out the first value of {}"},
    {Says::TakenToBe, "{} is taken to be {}"},
    {Says::DecidedInAscii, "{} is decided in ASCII order and exact arithmetic"},
    {Says::CutNotRounded, "{} is cut, not rounded"},
    {Says::RoundedNotCut, "{} is rounded, not cut"},
    {Says::Replaced, "{} is replaced, not updated"},
    {Says::SubtractedFrom, "{} is subtracted from"},
    {Says::AddedTo, "{} is added to"},
    {Says::ExactIntermediates, "intermediate results are kept exact"},
    {Says::ShorterDelimiter, "the delimiter {} is shorter"},
    {Says::AllAdded, "ALL is added to the delimiter {}"},
    {Says::AllDropped, "ALL is dropped from the delimiter {}"},
    {Says::DelimiterDropped, "the delimiter {} is dropped"},
    {Says::OnlyFirst, "only the first {} is looked for"},
    {Says::Every, "every {} is looked for"},
    {Says::OtherRelation, "{} has {} for {}"},
    {Says::ThresholdOff, "the threshold of {} is off by {}"},
    {Says::OtherCharacter, "{} has another first character"},
    {Says::OtherOperator, "{} has {} for its operator"},
    {Says::FirstRow, "{} is always taken from its first row"},
    {Says::Short, "{} is one character short"},
    {Says::Shifted, "{} starts one character off"},
    {Says::StandsFor, "{} stands for {}"},
    {Says::EntryOff, "row {} of {} is one off"},
    {Says::OneLine, "{} advances by one line"},
    {Says::Wider, "{} is one position wider"},
    {Says::Narrower, "{} is one position narrower"},
    {Says::DecimalLess, "{} has one decimal less"},
    {Says::DecimalMore, "{} has one decimal more"},
    {Says::NeverGivenMore, "{} is never given more than {}"},
    {Says::LaterTest, "{} is tested only if {} does not hold"},
    {Says::Regrouped, "AND and OR are regrouped, so that {} {}"},
    {Says::ElseOf, "{} is left out whenever {}"},
    {Says::MeetsHazard, "meets a hazard at {}"},
    {Says::FailsIf, "fails if {} ({})"},
    {Says::ShowsKept, "shows that what came in is kept in {}"},
    {Says::OtherThanAlone, "has another answer than the call alone"},
    {Says::AfterCalls, "after {}: {}"},
    {Says::Together, "fires these rules together: {}"},
    {Says::RecordsInTurn, "{} follow each other as in no other fixture{}"},
    {Says::RowOfTable, "uses row {} of {}, and shows {}"},
    {Says::NoNumber, "{} holds no number"},
    {Says::NoMoment, "{} holds no date or time"},
    {Says::NoText, "{} holds bytes that are no characters"},
    {Says::PastColumn, "{} is too large for its column"},
    {Says::OutOfOrder, "the records are not in the order of {}"},
    {Says::ProgramCheck, "it ends in the program check {}"},
    {Says::AtLimit, "an input is at the limit of its PICTURE"},
    {Says::MeantLoss, "ordinary, since plain inputs do the same: {}"},
    {Says::NeverFires, "{} can never fire: {}"},
    {Says::FallsThrough, "{}, and no WHEN names it: it falls into WHEN OTHER"},
    {Says::HazardOfParagraph, "The end of a paragraph {}"},
    {Says::EarlierCall, "an earlier call changes {}, as fixture {} shows"},
    {Says::MainIgnoresExit,
     "{} is taken for a main program, in which EXIT PROGRAM does nothing; `runs_as` in the "
     "configuration can settle that"},
    {Says::MainForProofs,
     "{} is taken for a main program, so its proofs are of a run from fresh storage; `runs_as` in "
     "the configuration can settle that"},
    {Says::FirstLook,
     "at effort 0 the search is short, and seeks no input for a mutant; generate again without it "
     "before you rely on a pass"},
    {Says::ProofRefuted, "a run fires {}, against the proof that {}; all proofs are withdrawn"},
    {Says::Pair, "each {} has its {}"},
    {Says::NoCounterexample, "{}: no counterexample found"},
    {Says::FalseAtEnd, "{} is false when the run ends"},
    {Says::FalseInLaterCall, "{} is false when a later call ends"},
    {Says::FalseInFixture, "{} is false when fixture {} ends"},
    {Says::Unbalanced, "{}: not this {}, on a run that ends at {}"},
    {Says::Holds, "{} holds{}"},
    {Says::TextsPart,
     "{} at {} is {} on IBM and {} in GnuCOBOL, since EBCDIC and ASCII differ in their bytes and "
     "order"},
    {Says::NumbersPart,
     "{} at {} is {} on IBM and {} in GnuCOBOL, whose intermediate results or bytes differ"},
    {Says::ResultsDiffer,
     "{} at {} gives {} on IBM and {} in GnuCOBOL, which keeps intermediate results to another "
     "precision"},
    {Says::ValuesDiffer, "{} at {} gives {} on IBM and {} in GnuCOBOL"},
    {Says::AbendsOnIbm, "{}, which abends on IBM and not in GnuCOBOL"},
    {Says::InGnuCobol, "in GnuCOBOL, {}"},
    {Says::FormsDiffer,
     "an output shows bytes or a number in a form that differs between IBM and GnuCOBOL"},
    {Says::SpellingsDiffer,
     "DISPLAY spells the same number in another way on IBM than in GnuCOBOL"},
    {Says::RowOnSide, "a row is on the side of {} that is {}"},
    {Says::NullIsTested, "a test meets a null in {}"},
    {Says::NullIsUsed, "a row that is used has a null in {}"},
    {Says::RowLacksPartner, "{} finds no partner for a row"},
    {Says::SqlCuts, "{} is cut where rounding would change it"},
    {Says::TextIsLonger, "{} meets a text that needs the wildcard"},
    {Says::TextIsShifted, "{} meets a text with the pattern in another place"},
    {Says::LetterDiffers, "{} meets a text that differs in one letter"},
    {Says::RowsRepeat, "{} meets a value twice"},
    {Says::RowsAreSeveral, "{} meets several rows"},
    {Says::KeyPartsGroups, "{} alone parts two groups"},
    {Says::KeyOrdersRows, "{} decides the order of two rows"},
    {Says::RowIsLeftOut, "{} leaves a row out"},
    {Says::RowAtEdge, "{} meets rows at an edge of its query"},
});
static_assert(wordings.size() == static_cast<size_t>(Says::RowAtEdge) + 1 &&
              std::ranges::is_sorted(wordings, {}, &Wording::kind));

}  // namespace

std::string say(Says kind, const std::vector<std::string>& arguments) {
  return formats::filledIn(wordings.at(static_cast<size_t>(kind)).words, arguments);
}

}  // namespace cobeq::search
