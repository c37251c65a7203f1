#ifndef CACHE_H
#define CACHE_H

#include "key.h"

#define CACHE_SCALE(size, factor) ((size) * (factor))

namespace store {

class Arena;

namespace config {
const int kMaxFileSize = 64;
}  // namespace config

enum class Policy { kEvictOldest, kEvictLargest };

class Source {
 public:
  virtual ~Source();
  virtual int ReadBlock(const Key& key) const = 0;
};

class Cache {
 public:
  int usage() const { return usage_; }
  int InsertEntry(const Key& key, int charge);
  static int DefaultCapacity();

 private:
  Key last_key_;
  int usage_;
  Arena* arena_;
};

extern int cache_hit_count;

// Zero for a key that is empty.
int HashKey(const Key& key);
void ResetKey(Key* key);
int LoadCache(const Cache* cache);

inline int RoundUp(int size) { return size + size % 2; }

inline int RoundDown(int size) { return size - size % 2; }

}  // namespace store

#endif
