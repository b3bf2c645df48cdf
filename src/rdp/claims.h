#ifndef EXAMLENS_RDP_CLAIMS_H
#define EXAMLENS_RDP_CLAIMS_H

#include <cstddef>

#include "rdp/shares.h"

namespace examlens::rdp {

// What the diagnostic model says. `heights` has the log of three joint
// probabilities: of the responses with any class, with mastering nothing, and
// with mastering everything.
struct ClassReading {
  Table mastery;
  Table heights;
};

// What the continuous traits say: see TraitScores.
struct TraitReading {
  Table deviation;
  Table error;
};

// A reading with no rows has no weight. Unless the traits are `anchored`, they
// make no claim more probable than the classes do.
struct Readings {
  ClassReading classes;
  TraitReading traits;
  double class_weight;
  bool anchored;
};

enum class ClaimKind { kStrength, kWeakness };

struct Claim {
  int attribute;  // -1 where no claim has a chance to speak of
  double chance;
};

// The attribute that is most probably a candidate's strength, or weakness.
Claim likeliest_claim(const Readings& readings, ClaimKind kind,
                      std::size_t row);

}  // namespace examlens::rdp

#endif
