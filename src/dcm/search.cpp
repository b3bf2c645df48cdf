#include "dcm/search.h"

#include <algorithm>
#include <deque>

#include "dcm/starts.h"
#include "support/parallel.h"

namespace examlens::dcm {

namespace {

constexpr double kSamePeak = 0.01;
constexpr std::size_t kEnoughRecurrences = 5;
// Fixed, so that the number of threads cannot change what a start is near.
constexpr std::size_t kRound = 4;
// Below this much work in an E-step, threads take a start each: sharing out
// every E-step would keep them waiting for each other.
constexpr std::size_t kSmallStep = 500'000;

class Search {
 public:
  Search(const Problem& problem, const Model& model,
         const SearchSettings& settings, Monitor& monitor)
      : problem_(problem),
        model_(model),
        settings_(settings),
        monitor_(monitor),
        starts_(problem, model),
        shared_(problem, problem.threads, monitor) {}

  Fit run() {
    report(0);
    run_round({Origin::kData});
    while (wants_more()) run_round(next_origins());
    return std::move(fit_);
  }

 private:
  bool automatic() const { return settings_.starts == 0; }

  bool wants_more() const {
    if (!automatic()) return fit_.attempts.size() < settings_.starts;
    if (fit_.attempts.size() == 1) return !looks_single_peaked();
    return fit_.recurrences < kEnoughRecurrences && steps_ < budget();
  }

  // Further peaks come with slow convergence, thin cells, and attributes that
  // are only ever measured together with others.
  bool looks_single_peaked() const {
    AttributeSet measured_alone = 0;
    for (const Item& item : problem_.design.items()) {
      if (item.cells == 2) measured_alone |= item.scope;
    }
    const Vector& seen = fit_.best.counts.seen;
    for (std::size_t cell = 0; cell < seen.size(); ++cell) {
      if (model_.reachable[cell] && seen[cell] < 50) return false;
    }
    return fit_.attempts[0].converged && steps_ <= 60 &&
           measured_alone == problem_.design.everything();
  }

  std::size_t budget() const {
    return std::clamp<std::size_t>(2'000'000'000 / step_work(problem_), 2'000,
                                   20'000);
  }

  std::vector<Origin> next_origins() const {
    const std::size_t done = fit_.attempts.size();
    std::vector<Origin> origins(
        automatic() ? kRound : std::min(kRound, settings_.starts - done),
        Origin::kFresh);
    if (automatic() && done > 2 * kRound) {
      std::fill(origins.begin() + 1, origins.end(), Origin::kNearBest);
    }
    return origins;
  }

  Parameters start_at(const Origin origin, const std::size_t attempt) const {
    if (origin == Origin::kData) {
      return settings_.first_start ? *settings_.first_start
                                   : starts_.from_data();
    }
    Random random(settings_.seed, attempt);
    if (origin == Origin::kFresh) return starts_.fresh(random);
    return starts_.near(fit_.best.parameters, random);
  }

  Climb climb_from(const Origin origin, const std::size_t attempt) const {
    return {problem_.design, model_, settings_.stopping,
            start_at(origin, attempt)};
  }

  void run_round(const std::vector<Origin>& origins) {
    std::deque<Climb> climbs;
    for (const Origin origin : origins) {
      climbs.push_back(
          climb_from(origin, fit_.attempts.size() + climbs.size()));
    }
    if (climbs.size() > 1 && step_work(problem_) < kSmallStep) {
      climb_side_by_side(climbs);
    }
    for (std::size_t i = 0; i < climbs.size(); ++i) {
      while (!climbs[i].finished()) {
        climbs[i].advance(shared_);
        report(climbs[i].steps());
      }
      record(climbs[i], origins[i]);
    }
  }

  // Threads may not call the monitor, so they pause for it now and then.
  void climb_side_by_side(std::deque<Climb>& climbs) {
    const auto unfinished = [](const Climb& c) { return !c.finished(); };
    while (std::any_of(climbs.begin(), climbs.end(), unfinished)) {
      const Stopwatch slice;
      parallel_for(climbs.size(), problem_.threads,
                   [&](const std::size_t i, std::size_t) {
                     Monitor silent;
                     Expectation own(problem_, 1, silent);
                     while (unfinished(climbs[i]) && slice.seconds() < 0.2) {
                       climbs[i].advance(own);
                     }
                   });
      report(0);
    }
  }

  void report(const std::size_t steps_under_way) {
    const std::size_t done = fit_.attempts.size();
    if (settings_.starts > 1) {
      monitor_.report(static_cast<double>(done),
                      static_cast<double>(settings_.starts));
    } else {
      monitor_.report(static_cast<double>(steps_ + steps_under_way),
                      done > kRound ? static_cast<double>(budget()) : 0);
    }
  }

  void record(const Climb& climb, const Origin origin) {
    const double height = climb.trace().back();
    if (fit_.attempts.empty() || height > fit_.trace.back()) {
      fit_.best = climb.point();
      fit_.best_attempt = fit_.attempts.size();
      fit_.trace = climb.trace();
    }
    fit_.attempts.push_back({origin, height, climb.steps(), climb.converged()});
    steps_ += climb.steps();
    fit_.recurrences = static_cast<std::size_t>(std::count_if(
        fit_.attempts.begin(), fit_.attempts.end(), [&](const Attempt& a) {
          return a.origin != Origin::kNearBest &&
                 a.log_likelihood > fit_.trace.back() - kSamePeak;
        }));
  }

  const Problem& problem_;
  const Model& model_;
  const SearchSettings& settings_;
  Monitor& monitor_;
  Starts starts_;
  Expectation shared_;
  Fit fit_;
  std::size_t steps_ = 0;
};

}  // namespace

Fit search(const Problem& problem, const Model& model,
           const SearchSettings& settings, Monitor& monitor) {
  return Search(problem, model, settings, monitor).run();
}

}  // namespace examlens::dcm
