// What the configuration says about a decision's fields.
#pragma once

#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "cobeq/front/program/reference.hpp"
#include "interface/layout.hpp"

namespace cobeq::analysis {

class Corrections {
 public:
  /// Throws an InputError with every reference that the program does not have.
  Corrections(Footprints& footprints, const formats::DecisionConfiguration& wanted);

  /// Adds the bytes and regions that the data flow missed, and prefers the views that are named.
  void widen(LayoutRequest& request, Usage& usage) const;
  /// Some of the bytes were added as outputs.
  bool addsOutput(Span span) const { return footprints_.sets().meets(addedOutputs_, span); }
  /// Takes out what was removed, and gives each field its key.
  void apply(std::vector<LaidField>& fields, Diagnostics& warnings) const;

 private:
  struct Named {
    const formats::Placed* text = nullptr;
    program::Reference reference;
    Set bytes = 0;
  };

  std::vector<Named> resolve(const std::vector<formats::Placed>& texts);
  Named resolve(const formats::Placed& text);
  void remove(const std::vector<Named>& removed, bool LaidField::*role,
              std::vector<LaidField>& fields, Diagnostics& warnings) const;
  void giveAliases(std::vector<LaidField>& fields, Diagnostics& warnings) const;

  Footprints& footprints_;
  const program::Program& program_;
  const formats::DecisionConfiguration& wanted_;
  Diagnostics errors_;
  std::vector<Named> moreInputs_;
  std::vector<Named> moreOutputs_;
  std::vector<Named> fewerInputs_;
  std::vector<Named> fewerOutputs_;
  std::vector<Named> aliased_;  ///< In the order of `wanted_.aliases`.
  Set addedOutputs_ = 0;
};

}  // namespace cobeq::analysis
