// The saved data: a file for each content, named by its hash, within a budget that all of a capture's
// processes share. The caller holds a lock.
#pragma once

#include <errno.h>

#include "layer.h"

#define STORE_PAST_BUDGET ENOBUFS // which no file gives

typedef struct DataStore DataStore;

// What a file holds, or is to hold.
typedef struct {
    uint64_t hash, bytes;
    const Bytes *parts; // needed only until it is written
    size_t part_count;
} Content;

Content content_of(const Bytes *parts, size_t count);

DataStore *store_open(uint64_t budget); // null when there is no memory
void store_close(DataStore *store);     // null too; the files stay

uint64_t store_budget(const DataStore *store);

// Contents count their users, and a claim writes nothing. So claims and releases can be tried out, to see by
// how many bytes the files would pass the budget once they are settled. False when there is no memory.
bool store_claim(DataStore *store, const Content *content);
void store_release(DataStore *store, const Content *content);
bool store_has_users(DataStore *store, const Content *content);
int64_t store_excess(const DataStore *store);

// Writes the file of a content that has users, or removes that of one that has none. False with errno set,
// to STORE_PAST_BUDGET if the budget is spent.
bool store_settle(DataStore *store, const Content *content);
