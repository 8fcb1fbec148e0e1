// A Gaussian process that guesses the score of a point from those of others. Two points are alike as far as
// their values are near, equal, and both powers of two or both not; it learns how much each of those counts
// for each axis.
#pragma once

#include "tune/grid.h"

enum { TRAIT_SIZE, TRAIT_IDENTITY, TRAIT_POWER_OF_TWO, TRAIT_COUNT };

// What is learned, as logarithms over the values that are believed beforehand. So zero is a start.
typedef struct {
    double weights[MAX_GRID_AXES * TRAIT_COUNT];
    double noise;
} SurrogateBeliefs;

typedef struct {
    const Grid *grid;
    const GridPoint *points;
    const double *scores; // with a mean near 0
    size_t count;
} Evidence;

typedef struct Surrogate Surrogate;

// Moves the beliefs some way towards those that explain the evidence best.
void surrogate_learn(const Evidence *evidence, SurrogateBeliefs *beliefs);

Surrogate *surrogate_fit(Arena *arena, const Evidence *evidence, const SurrogateBeliefs *beliefs);

double surrogate_mean(const Surrogate *surrogate, const GridPoint *point);

typedef struct {
    GridPoint point;
    double mean, variance;
    double *loadings; // on the evidence, and on what has been assumed since
} Forecast;

// For each of the points. There is room for `assumptions` calls of the next function.
Forecast *surrogate_forecast(Arena *arena, Surrogate *surrogate, const GridPoints *points,
                             size_t assumptions);

// Lowers the variances as if that one had been measured, so that a batch does not ask one question twice.
void surrogate_assume(Surrogate *surrogate, Forecast *forecasts, size_t count, size_t measured);
