#include "logit/screen.h"

#include <cmath>

#include "logit/inference.h"
#include "logit/unit.h"
#include "support/parallel.h"

namespace examlens::logit {

namespace {

// The model with every main effect, and what follows from it.
class MainModel {
 public:
  MainModel(const UnitDesign& unit, const double root)
      : unit_(unit),
        design_(unit.design),
        fit_(fit_model(design_, unit.main, Method::kAuto,
                       design_.null_coefficients())),
        covariance_(covariance_of(design_, fit_)),
        root_(root) {}

  const Fit& fit() const { return fit_; }

  void describe(UnitResult& result) const {
    const Vector coefficients =
        spread(fit_.peak.at, fit_.columns, design_.width());
    for (Index k = 0; k < size_of(unit_.scores); ++k) {
      const Index column = unit_.scores[k];
      result.slopes[k] = coefficients[column] / design_.scale(column);
    }
    if (fit_.nodes > 0) result.rater_sd = std::abs(fit_.peak.at.tail(1)[0]);
  }

  Obstacle test(const Effect& effect, IndicatorResult& result,
                LevelResult* const levels) const {
    if (effect.main.empty()) return kOneGroup;
    const Test test = test_block(design_, unit_.main, fit_, effect.main, {});
    if (test.df == 0) return kAliased;
    if (std::isnan(test.ratio)) return kNoConvergence;
    result.df_uniform = static_cast<double>(test.df);
    result.ratio_uniform = test.ratio;
    result.wald_uniform = test.wald;
    result.likelihood_without = test.reduced_likelihood;
    result.likelihood_crossed = height(fit_);
    if (!effect.interactions.empty()) test_interactions(effect, result);
    if (fit_.separated()) result.separated = 2;
    if (test.df == size_of(effect.main)) describe_levels(effect, levels);
    return kNone;
  }

 private:
  static double height(const Fit& fit) {
    return fit.firth ? fit.highest_likelihood : fit.log_likelihood;
  }

  void test_interactions(const Effect& effect, IndicatorResult& result) const {
    const Indices columns = joined(fit_.columns, effect.interactions);
    const bool sampled = design_.outcomes().squares.has_value();
    const Fit crossed =
        fit_model(design_, columns, Method::kAuto, start_from(design_, fit_),
                  sampled ? kForEstimates : kForHeight);
    const Test test = test_block(design_, crossed.columns, crossed,
                                 effect.interactions, {false, &fit_});
    if (std::isnan(test.ratio)) return;
    result.separated = crossed.separated() ? 1 : 0;
    result.df_nonuniform = static_cast<double>(test.df);
    result.ratio_nonuniform = test.ratio;
    result.likelihood_crossed = height(crossed);
  }

  void describe_levels(const Effect& effect, LevelResult* const levels) const {
    const Indices places = positions(effect.main, fit_.columns);
    // Everyone's log odds as a member of the reference level.
    Vector base = design_.log_odds(fit_.columns, fit_.peak.at);
    for (Index k = 0; k < size_of(places) && !effect.measured; ++k) {
      const auto column = design_.column(effect.main[k]).array();
      base.head(design_.rows()).array() -=
          fit_.peak.at[places[k]] * (column - column.minCoeff());
    }
    const double base_rate = pass_rate(base);
    for (Index k = 0; k < size_of(places); ++k) {
      LevelResult& level = levels[effect.slots[k]];
      const double scale = design_.scale(effect.main[k]);
      level.estimate = fit_.peak.at[places[k]] / scale;
      level.error =
          std::sqrt(covariance_.reported(places[k], places[k])) / scale;
      level.rate_difference =
          pass_rate(base.array() + level.estimate) - base_rate;
      if (fit_.separated()) add_limits(places[k], scale, level);
    }
  }

  void add_limits(const Index place, const double scale,
                  LevelResult& level) const {
    const Vector contrast = Vector::Unit(fit_.peak.at.size(), place) / scale;
    double root = root_;
    if (fit_.diverges() && is_unbounded(fit_, contrast)) {
      level.estimate = std::copysign(kInfinity, level.estimate);
      level.error = kNaN;
    } else {
      root *= std::sqrt(covariance_.reported(place, place) /
                        covariance_.model(place, place));
    }
    level.low = profile_limit(design_, fit_, contrast, -root);
    level.high = profile_limit(design_, fit_, contrast, root);
  }

  double pass_rate(const Vector& log_odds) const {
    const Counts& counts = design_.outcomes().counts;
    const auto trials = counts.events + counts.nonevents;
    return probabilities(log_odds).dot(trials) / trials.sum();
  }

  const UnitDesign& unit_;
  const Design& design_;
  Fit fit_;
  Covariance covariance_;
  double root_;
};

// Where one unit's results go.
struct Slots {
  UnitResult& unit;
  IndicatorResult* indicators;
  LevelResult* levels;
};

Obstacle test_unit(const Sheet& sheet, const Tally& tally, const Slots& out,
                   Monitor* const monitor) {
  if (tally.cells.empty()) return kNoOutcomes;
  const double events = tally.outcomes.counts.events.sum();
  const double nonevents = tally.outcomes.counts.nonevents.sum();
  if (events == 0 || nonevents == 0) return kOneOutcome;
  out.unit.weight = events + nonevents;
  out.unit.null_likelihood = events * std::log(events / out.unit.weight) +
                             nonevents * std::log(nonevents / out.unit.weight);
  const UnitDesign unit(sheet, tally, out.levels, monitor);
  const MainModel model(unit, sheet.root);
  if (model.fit().separated() && decided_by_scores(sheet, tally, monitor)) {
    return kDecidedByScores;
  }
  model.describe(out.unit);
  LevelResult* levels = out.levels;
  for (std::size_t k = 0; k < unit.effects.size(); ++k) {
    out.indicators[k].obstacle =
        model.test(unit.effects[k], out.indicators[k], levels);
    levels += sheet.indicators[k].slots();
  }
  return kNone;
}

void screen_unit(const Sheet& sheet, const std::size_t unit, const Slots& out,
                 Monitor* const monitor) {
  const Tally tally = tally_unit(sheet, unit);
  out.unit.used = (tally.heads.events + tally.heads.nonevents).sum();
  out.unit.slopes.assign(sheet.scores, kUnknown);
  LevelResult* levels = out.levels;
  for (const Indicator& indicator : sheet.indicators) {
    count_levels(tally, indicator, levels);
    levels += indicator.slots();
  }
  const Obstacle obstacle = test_unit(sheet, tally, out, monitor);
  for (std::size_t k = 0; k < sheet.indicators.size(); ++k) {
    if (obstacle != kNone) out.indicators[k].obstacle = obstacle;
  }
}

// A generous guess at the arithmetic that one unit takes.
double operations(const Sheet& sheet, const std::size_t slots) {
  const auto width = static_cast<double>(slots * (sheet.scores + 1) + 10);
  const double passes = sheet.raters != nullptr ? 500 : 20;
  return static_cast<double>(sheet.outcomes.candidates) +
         static_cast<double>(sheet.cells) * width * width * passes;
}

}  // namespace

Screening screen(const Sheet& sheet, const int threads, Monitor& monitor) {
  const std::size_t units = sheet.outcomes.items;
  const std::size_t count = sheet.indicators.size();
  std::size_t slots = 0;
  for (const Indicator& each : sheet.indicators) slots += each.slots();
  Screening result{std::vector<UnitResult>(units),
                   std::vector<IndicatorResult>(units * count),
                   std::vector<LevelResult>(units * slots)};
  const auto run = [&](const std::size_t unit, Monitor* const watcher) {
    screen_unit(sheet, unit,
                {result.units[unit], &result.indicators[unit * count],
                 &result.levels[unit * slots]},
                watcher);
  };
  // Units that are slow by themselves stay where Ctrl-C can reach them.
  const double each = operations(sheet, slots);
  if (threads == 1 || units == 1 || each > 1e9) {
    for (std::size_t unit = 0; unit < units; ++unit) run(unit, &monitor);
  } else {
    parallel_for(
        units, threads, wave_size(each, threads), monitor,
        [&](const std::size_t unit, std::size_t) { run(unit, nullptr); });
  }
  return result;
}

}  // namespace examlens::logit
