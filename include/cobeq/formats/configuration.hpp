// cobeq.toml as plain data. Every name keeps its place, so that a later stage can point at it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/tables.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// A piece of text from the configuration, and where it was written.
struct Placed {
  std::string text;
  Position position;
  std::string sourceLine;
};

/// An error at the place of `where`.
Diagnostic errorAt(const Placed& where, std::string message, std::string advice = {});

/// How source is read and compiled. Each key stands at the top of the file or in a decision.
/// Closed sets of words are checked here and come in lower case.
struct Settings {
  std::vector<Placed> copybooks;       ///< Folders, as paths from the current folder.
  std::vector<Placed> definitions;     ///< Files of DDL, IDCAMS and CSD statements, likewise.
  std::optional<Placed> dialect;       ///< `ibm` or `gnucobol`.
  std::optional<Placed> encoding;      ///< Not checked here.
  std::optional<Placed> sourceFormat;  ///< `fixed`, `free` or `variable`.
  std::optional<int> tabWidth;
  std::optional<Placed> codePage;         ///< Not checked here.
  std::optional<Placed> trunc;            ///< `std`, `bin` or `opt`.
  std::optional<Placed> arith;            ///< `compat` or `extend`.
  std::optional<Placed> numproc;          ///< `nopfd` or `pfd`.
  std::optional<Placed> compilerOptions;  ///< As on a CBL line. Not checked here.
  std::optional<Placed> runsAs;           ///< `main` or `subprogram`.
  std::optional<int> tableRows;  ///< The most rows of one constant table that get a fixture.
  std::optional<int> effort;     ///< The search's limits grow with it; 0 is a first look.
};

struct Alias {
  Placed field;  ///< A COBOL reference.
  Placed key;    ///< Unique in its decision, and does not start with `$`.
};

/// References that the data flow missed, and that it found but should not have.
struct Corrections {
  std::vector<Placed> add;
  std::vector<Placed> remove;
};

struct DateField {
  Placed field;
  /// In upper case, of YYYY or YY with MM and DD or with DDD, and any `-`, `/` or `.` between.
  Placed format;
};

struct Examples {
  Placed field;
  std::vector<Value> values;  ///< Numbers as they were written, and strings.
};

/// Two requests, by their names or the starts of those: each `first` needs its `second`.
struct Balance {
  Placed first;
  Placed second;
};

struct Extract {
  Placed name;  ///< Of a file or a table.
  Placed path;  ///< From the current folder.
};

/// A unique key of a table, or the key of a CICS file.
struct WantedKey {
  Placed table;
  std::vector<Placed> columns;
};

/// One `[[decision.normalise]]`, with its names as they were written.
struct WantedNormalisation {
  Placed place;
  Normalisation normalisation;  ///< Without `fields`, `key` and `rows`.
  std::vector<Placed> fields;
  std::vector<Placed> key;
  std::vector<Placed> codes;  ///< The keys of its `values`, or its `value`.
  Placed other;
};

struct WantedPath {
  Placed key;
  Placed path;  ///< Well formed, once each `[]` has a row's position.
};

/// One line of `[decision.files]`.
struct WantedForm {
  Placed file;  ///< Its name in SELECT or in ASSIGN, or `*`.
  Placed form;  ///< `FORM`, `FORM:ENCODING` or `ENCODING`. Not checked here.
};

struct WantedColumn {
  Placed field;   ///< A legacy column, or a field of a record.
  Placed column;  ///< The service's. Its text is empty if the service has none.
};

/// One `[database.NAME]`: where a service keeps a legacy table or file.
struct WantedStore {
  Placed name;
  bool isInDatabase = true;    ///< Else it travels in the request and the answer.
  std::vector<Placed> tables;  ///< The service's. `columns` are those of the first.
  std::vector<WantedColumn> columns;
  std::vector<Placed> inserts;  ///< The user's own SQL, which is run for each row.
  std::optional<Placed> select;
};

struct DecisionConfiguration {
  Placed name;                      ///< Unique, and usable as a file's name.
  Placed source;                    ///< As a path from the current folder.
  std::optional<Placed> program;    ///< The PROGRAM-ID, where the file has several.
  std::optional<Placed> entry;      ///< An ENTRY name to start at. Never with `paragraph`.
  std::optional<Placed> paragraph;  ///< `NAME` or `FIRST THRU LAST`.
  /// Its own keys over those at the top of the file; its own copybook folders come first.
  Settings settings;
  std::vector<Alias> aliases;
  Corrections inputs;
  Corrections outputs;
  std::vector<DateField> dates;
  std::vector<Examples> examples;
  std::vector<Placed> assume;      ///< COBOL conditions on the inputs.
  std::vector<Placed> properties;  ///< COBOL conditions that should hold at the exit.
  std::vector<Balance> balances;
  std::vector<Extract> extracts;
  std::vector<WantedNormalisation> normalisations;
  std::vector<WantedPath> requestPaths;
  std::vector<WantedPath> responsePaths;
  std::vector<Placed> sensitive;  ///< Fields whose production values are never shown or kept.
  std::optional<Placed> seeds;    ///< A file of inputs to search from, from the current folder.
  std::vector<WantedForm> forms;  ///< In which a batch job has its files.
  std::vector<WantedKey> keys;
  // These come from a suite, and never from the file.
  bool keepsState = true;           ///< Else all data access is requests and replies.
  std::vector<TableRecord> tables;  ///< Those that another version of the source must share.
};

struct Configuration {
  std::filesystem::path path;  ///< Empty if there is no file.
  Settings settings;
  std::vector<DecisionConfiguration> decisions;  ///< In the order of the file, as are all lists.
  std::vector<WantedStore> database;
};

/// Throws an InputError with every mistake in the file.
Configuration readConfiguration(const std::filesystem::path& path);
Configuration parseConfiguration(std::string_view text, const std::filesystem::path& path);

}  // namespace cobeq::formats
