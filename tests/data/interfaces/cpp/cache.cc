#include "cache.h"

#include "arena.h"
#include "checksum.h"

namespace store {

int cache_hit_count = 0;

Source::~Source() = default;

int Cache::InsertEntry(const Key& key, int charge) {
  usage_ += arena_->Allocate(charge);
  last_key_.length = key.length;
  return usage_;
}

int Cache::DefaultCapacity() { return config::kMaxFileSize; }

int HashKey(const Key& key) {
  return key.hash_value + checksum_bytes("key");
}

int LoadCache(const Cache* cache) {
  return cache->usage();
}

void ResetKey(Key* key) {
  key->hash_value = 0;
}

}  // namespace store
