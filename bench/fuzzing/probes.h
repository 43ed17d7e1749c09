// What a program's C calls once instrument.py has rewritten it.
#pragma once

// libcob.h declares its decimals only after these.
// clang-format off
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <gmp.h>
#include <libcob.h>
// clang-format on

/// The variables that get their first values back before each run.
#define FUZZ_RESTORED __attribute__((section("cobol_storage")))

/// A program that is called while this holds sets up its storage, and returns.
extern bool fuzzIsStarting;
/// A run that enters more paragraphs is taken to hang.
extern int fuzzParagraphsLeft;

/// Ends a run that has left defined behaviour. Its input is not kept.
_Noreturn void fuzzAbandon(void);
_Noreturn void fuzzStopRun(int returnCode);
/// libcob rescales a decimal constant in place, so constants are restored too.
void fuzzRestoreConstant(cob_decimal** constant);

// A comparison's `holds` has bit 0, 1 or 2 set if its test is true for below, equal or above.
int fuzzCompareBytes(int site, int holds, const void* left, const void* right, size_t size);
int fuzzCompareFields(int site, int holds, cob_field* left, cob_field* right);
int fuzzCompareDecimals(int site, int holds, cob_decimal* left, cob_decimal* right);
int fuzzCompareIntegers(int site, int holds, cob_s64_t left, cob_s64_t right);
int fuzzCompareToInteger(int site, int holds, cob_field* left, cob_s64_t right);
int fuzzCompareZoned(int site, int holds, const unsigned char* left, size_t size, cob_s64_t right,
                     unsigned isSigned);
int fuzzCompareBinary(int site, int holds, size_t size, int flags, const void* left,
                      cob_s64_t right);
int fuzzIsNumeric(int site, cob_field* field);

int fuzzStore(int site, cob_decimal* value, cob_field* to, int options);
/// `operation` is one of + - * /
void fuzzCombine(int site, char operation, cob_field* to, cob_field* operand, int options);
int fuzzAddInteger(int site, int sign, cob_field* to, int operand, int options);
void fuzzQuotient(int site, cob_field* dividend, cob_field* divisor, cob_field* to, int options);
void fuzzMove(int site, cob_field* from, cob_field* to);
void fuzzPower(cob_decimal* base, cob_decimal* exponent);

#ifdef FUZZ_PROGRAM
// `cobc -debug` is wanted for its checks of bounds, which keep a run inside its own storage.
#define cob_trace_entry(name) ((void)0)
#define cob_trace_exit(name) ((void)0)
#define cob_trace_sect(name) ((void)0)
#define cob_trace_para(name) FUZZ_REQUIRE(--fuzzParagraphsLeft > 0)
#define cob_trace_stmt(name) ((void)0)
#define cob_check_numeric(field, name) ((void)0)
#define FUZZ_REQUIRE(holds) ((holds) ? (void)0 : fuzzAbandon())
#define cob_check_linkage(data, name, kind) FUZZ_REQUIRE(data)
#define cob_check_based(data, name) FUZZ_REQUIRE(data)
static inline void fuzzRequireWithin(int value, int least, int most) {
  FUZZ_REQUIRE(value >= least && value <= most);
}
static inline void fuzzRequireInside(int start, int length, int size) {
  FUZZ_REQUIRE(start >= 1 && length >= 1 && length <= size - start + 1);
}
#define cob_check_subscript(value, most, name, isOdo) fuzzRequireWithin(value, 1, most)
#define cob_check_odo(value, least, most, name, count) fuzzRequireWithin(value, least, most)
#define cob_check_ref_mod(start, length, size, name) fuzzRequireInside(start, length, size)
#define cob_check_ref_mod_detailed(name, abend, zero, size, start, length) \
  fuzzRequireInside(start, length, size)
#define cob_check_ref_mod_minimal(name, start, length) FUZZ_REQUIRE((start) >= 1 && (length) >= 1)
// libcob answers zero for what is not a date, where the language has no result.
static inline cob_field* fuzzRequireDate(cob_field* result) {
  FUZZ_REQUIRE(cob_get_int(result) != 0);
  return result;
}
#define cob_intr_integer_of_date(date) fuzzRequireDate(cob_intr_integer_of_date(date))
#define cob_intr_integer_of_day(day) fuzzRequireDate(cob_intr_integer_of_day(day))
#define cob_intr_date_of_integer(days) fuzzRequireDate(cob_intr_date_of_integer(days))
#define cob_intr_day_of_integer(days) fuzzRequireDate(cob_intr_day_of_integer(days))
#define cob_fatal_error(error) fuzzAbandon()
#define cob_stop_run fuzzStopRun
#define cob_decimal_pow fuzzPower
#endif
