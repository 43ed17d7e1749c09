// What the search says of goals, fixtures, findings and platforms. Only wording.cpp has the words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cobeq::search {

// clang-format off
enum class Says : uint8_t {
  Nothing,
  // Rules and the sides of boundaries.
  Fires, Is, Exactly, OtherThan, JustBelow, JustAbove, ForName, DoesNotHold, Declared, Undeclared,
  JustTooLarge, TooLarge, JustFits, Fits, LosesSign, Cut, Tie, RoundedDown, RoundedUp, Largest,
  Smallest, LastOfMonth, UsesRow, Performs, PerformsFromStart, Passes, Answers, AnswersLater,
  BreaksProperty,
  // Mutants.
  LeftOut, PartLeftOut, StepLeftOut, FirstValueLeftOut, TakenToBe, DecidedInAscii, CutNotRounded,
  RoundedNotCut, Replaced, SubtractedFrom, AddedTo, ExactIntermediates, ShorterDelimiter, AllAdded,
  AllDropped, DelimiterDropped, OnlyFirst, Every, OtherRelation, ThresholdOff, OtherCharacter,
  OtherOperator, FirstRow, Short, Shifted, StandsFor, EntryOff, OneLine, Wider, Narrower,
  DecimalLess, DecimalMore, NeverGivenMore, LaterTest, Regrouped, ElseOf,
  // Why a fixture exists.
  MeetsHazard, FailsIf, ShowsKept, OtherThanAlone, AfterCalls,
  Together, RecordsInTurn, RowOfTable,
  // Why it has its class.
  NoNumber, NoMoment, NoText, PastColumn, OutOfOrder, ProgramCheck, AtLimit, MeantLoss,
  // Findings.
  NeverFires, FallsThrough, HazardOfParagraph, EarlierCall, MainIgnoresExit, MainForProofs,
  FirstLook, ProofRefuted, Pair, NoCounterexample, FalseAtEnd, FalseInLaterCall, FalseInFixture,
  Unbalanced, Holds,
  // How the dialects differ.
  TextsPart, NumbersPart, ResultsDiffer, ValuesDiffer, AbendsOnIbm, InGnuCobol, FormsDiffer,
  SpellingsDiffer,
  // The rows of a query.
  RowOnSide, NullIsTested, NullIsUsed, RowLacksPartner, SqlCuts, TextIsLonger, TextIsShifted, LetterDiffers, RowsRepeat, RowsAreSeveral,
  KeyPartsGroups, KeyOrdersRows, RowIsLeftOut, RowAtEdge,
};
// clang-format on

struct Message {
  Says kind = Says::Nothing;
  std::vector<std::string> arguments;
};

std::string say(Says kind, const std::vector<std::string>& arguments = {});
inline std::string say(const Message& message) { return say(message.kind, message.arguments); }

}  // namespace cobeq::search
