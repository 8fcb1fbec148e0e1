#include "tune/surrogate.h"

#include <math.h>

#define USUAL_NOISE 0.02 // as a share of the variance
#define BELIEF_SPREAD 2.0
enum { LEARNING_STEPS = 5 };

struct Surrogate {
    Evidence evidence;
    double weights[MAX_GRID_AXES * TRAIT_COUNT];
    double noise;
    double *sizes[MAX_GRID_AXES];    // of each value, from 0 to 1
    bool *is_power[MAX_GRID_AXES];   // of two
    double *likeness[MAX_GRID_AXES]; // of each value to that of each point of the evidence
    double *factor;                  // Cholesky's, of the evidence's covariances
    double *solution;                // their inverse times the scores
    double amplitude;
    double *row; // scratch
    size_t assumed;
};

// Four sums, which the compiler may keep apart in vector registers.
static double dot(const double *a, const double *b, size_t count) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    for (; i < count; i++) {
        sums[0] += a[i] * b[i];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

// ---- Likeness

// Sizes count by their ratios, where they are all positive.
static void describe_values(Arena *arena, Surrogate *surrogate, size_t index) {
    const GridAxis *axis = &surrogate->evidence.grid->axes.items[index];
    double *sizes = surrogate->sizes[index] = ARENA_NEW(arena, double, axis->count);
    surrogate->is_power[index] = ARENA_NEW(arena, bool, axis->count);
    if (!axis->numbers || axis->count < 3) {
        return;
    }
    double least = (double)INFINITY;
    double most = -(double)INFINITY;
    for (size_t i = 0; i < axis->count; i++) {
        least = fmin(least, axis->numbers[i]);
        most = fmax(most, axis->numbers[i]);
    }
    for (size_t i = 0; i < axis->count && most > least; i++) {
        double number = axis->numbers[i];
        sizes[i] = least > 0 ? log(number / least) / log(most / least) : (number - least) / (most - least);
        surrogate->is_power[index][i] = number == 0 || frexp(number, &(int){0}) == 0.5;
    }
}

static void differences(const Surrogate *surrogate, size_t axis, size_t a, size_t b, double *traits) {
    traits[TRAIT_SIZE] = fabs(surrogate->sizes[axis][a] - surrogate->sizes[axis][b]);
    traits[TRAIT_IDENTITY] = a != b;
    traits[TRAIT_POWER_OF_TWO] = surrogate->is_power[axis][a] != surrogate->is_power[axis][b];
}

static double distance(const Surrogate *surrogate, size_t axis, size_t a, size_t b) {
    double traits[TRAIT_COUNT];
    differences(surrogate, axis, a, b, traits);
    return dot(traits, &surrogate->weights[axis * TRAIT_COUNT], TRAIT_COUNT);
}

static void compare_with_evidence(const Surrogate *surrogate, const GridPoint *point, double *restrict row) {
    size_t count = surrogate->evidence.count;
    for (size_t i = 0; i < count; i++) {
        row[i] = 1;
    }
    for (size_t axis = 0; axis < surrogate->evidence.grid->axes.count; axis++) {
        const double *restrict likeness = &surrogate->likeness[axis][point->at[axis] * count];
        for (size_t i = 0; i < count; i++) {
            row[i] *= likeness[i];
        }
    }
}

static void set_likeness(Arena *arena, Surrogate *surrogate, const SurrogateBeliefs *beliefs) {
    const double usual[TRAIT_COUNT] = {3, 0.7, 0.7}; // of all axes together
    const Evidence *evidence = &surrogate->evidence;
    size_t axes = evidence->grid->axes.count;
    for (size_t i = 0; i < axes * TRAIT_COUNT; i++) {
        surrogate->weights[i] = usual[i % TRAIT_COUNT] / (double)axes * exp(beliefs->weights[i]);
    }
    surrogate->noise = USUAL_NOISE * exp(beliefs->noise);
    for (size_t axis = 0; axis < axes; axis++) {
        size_t values = evidence->grid->axes.items[axis].count;
        describe_values(arena, surrogate, axis);
        double *likeness = surrogate->likeness[axis] = ARENA_NEW(arena, double, (values * evidence->count));
        for (size_t value = 0; value < values; value++) {
            for (size_t i = 0; i < evidence->count; i++) {
                *likeness++ = exp(-distance(surrogate, axis, value, evidence->points[i].at[axis]));
            }
        }
    }
}

// ---- Fitting

// Solves with the factor, in place, for a vector that is zero before `first`.
static void solve_forwards(const Surrogate *surrogate, double *vector, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const double *row = &surrogate->factor[i * surrogate->evidence.count];
        vector[i] = (vector[i] - dot(row + first, vector + first, i - first)) / row[i];
    }
}

Surrogate *surrogate_fit(Arena *arena, const Evidence *evidence, const SurrogateBeliefs *beliefs) {
    size_t count = evidence->count;
    Surrogate *surrogate = ARENA_NEW(arena, Surrogate, 1);
    surrogate->evidence = *evidence;
    surrogate->row = ARENA_NEW(arena, double, count);
    set_likeness(arena, surrogate, beliefs);
    double *factor = surrogate->factor = ARENA_NEW(arena, double, (count * count));
    for (size_t i = 0; i < count; i++) {
        double *row = &factor[i * count];
        compare_with_evidence(surrogate, &evidence->points[i], row);
        solve_forwards(surrogate, row, 0, i);
        row[i] = sqrt(fmax(1 - dot(row, row, i), 0) + surrogate->noise);
    }
    double *solution = surrogate->solution = arena_copy(arena, evidence->scores, count * sizeof(double));
    solve_forwards(surrogate, solution, 0, count);
    surrogate->amplitude = fmax(dot(solution, solution, count) / (double)count, 1e-9);
    for (size_t i = count; i-- > 0;) {
        solution[i] /= factor[i * count + i];
        for (size_t j = 0; j < i; j++) {
            solution[j] -= factor[i * count + j] * solution[i];
        }
    }
    return surrogate;
}

// Of the logarithm of the evidence's likelihood (Rasmussen and Williams, Gaussian Processes for Machine
// Learning, equation 5.9).
static SurrogateBeliefs slope_at(Arena *arena, const Evidence *evidence, const SurrogateBeliefs *beliefs) {
    const Surrogate *surrogate = surrogate_fit(arena, evidence, beliefs);
    size_t count = evidence->count;
    double *columns = ARENA_NEW(arena, double, (count * count)); // of the factor's inverse
    SurrogateBeliefs slope = {0};
    for (size_t i = 0; i < count; i++) {
        columns[i * count + i] = 1;
        solve_forwards(surrogate, &columns[i * count], i, count);
        compare_with_evidence(surrogate, &evidence->points[i], surrogate->row);
        for (size_t j = 0; j <= i; j++) {
            double surprise = surrogate->solution[i] * surrogate->solution[j] / surrogate->amplitude -
                              dot(&columns[i * count + i], &columns[j * count + i], count - i);
            slope.noise += j == i ? surprise * surrogate->noise / 2 : 0;
            for (size_t axis = 0; axis < evidence->grid->axes.count; axis++) {
                double traits[TRAIT_COUNT];
                differences(surrogate, axis, evidence->points[i].at[axis], evidence->points[j].at[axis],
                            traits);
                for (size_t trait = 0, at = axis * TRAIT_COUNT; trait < TRAIT_COUNT; trait++, at++) {
                    slope.weights[at] -=
                        surprise * surrogate->row[j] * traits[trait] * surrogate->weights[at];
                }
            }
        }
    }
    return slope;
}

// The belief beforehand pulls it back to zero.
static void climb(double *belief, double slope, double stride) {
    *belief += stride * tanh(slope - *belief / (BELIEF_SPREAD * BELIEF_SPREAD));
}

void surrogate_learn(const Evidence *evidence, SurrogateBeliefs *beliefs) {
    for (int step = 0; step < LEARNING_STEPS; step++) {
        Arena scratch = {0};
        SurrogateBeliefs slope = slope_at(&scratch, evidence, beliefs);
        double stride = 1.0 / (1 + step);
        for (size_t i = 0; i < evidence->grid->axes.count * TRAIT_COUNT; i++) {
            climb(&beliefs->weights[i], slope.weights[i], stride);
        }
        climb(&beliefs->noise, slope.noise, stride);
        arena_free(&scratch);
    }
}

// ---- Forecasts

double surrogate_mean(const Surrogate *surrogate, const GridPoint *point) {
    compare_with_evidence(surrogate, point, surrogate->row);
    return dot(surrogate->row, surrogate->solution, surrogate->evidence.count);
}

Forecast *surrogate_forecast(Arena *arena, Surrogate *surrogate, const GridPoints *points,
                             size_t assumptions) {
    size_t count = surrogate->evidence.count;
    Forecast *forecasts = ARENA_NEW(arena, Forecast, points->count);
    surrogate->assumed = 0;
    for (size_t i = 0; i < points->count; i++) {
        double *loadings = ARENA_NEW(arena, double, count + assumptions);
        compare_with_evidence(surrogate, &points->items[i], loadings);
        double mean = dot(loadings, surrogate->solution, count);
        solve_forwards(surrogate, loadings, 0, count);
        double variance = surrogate->amplitude * fmax(1 - dot(loadings, loadings, count), 0);
        forecasts[i] = (Forecast){points->items[i], mean, variance, loadings};
    }
    return forecasts;
}

void surrogate_assume(Surrogate *surrogate, Forecast *forecasts, size_t count, size_t measured) {
    size_t known = surrogate->evidence.count + surrogate->assumed++;
    Forecast other = forecasts[measured];
    double spread = sqrt(other.variance / surrogate->amplitude + surrogate->noise);
    for (Forecast *forecast = forecasts; forecast < forecasts + count; forecast++) {
        double apart = 0;
        for (size_t axis = 0; axis < surrogate->evidence.grid->axes.count; axis++) {
            apart += distance(surrogate, axis, forecast->point.at[axis], other.point.at[axis]);
        }
        double loading = (exp(-apart) - dot(forecast->loadings, other.loadings, known)) / spread;
        forecast->loadings[known] = loading;
        forecast->variance = fmax(forecast->variance - surrogate->amplitude * loading * loading, 0);
    }
}
