#include "key.h"

#include "cache.h"

namespace store {

class FileSource : public Source {
 public:
  int ReadBlock(const Key& key) const override { return HashKey(key); }
};

int Fill(Cache* cache, Policy policy) {
  Key key = {1, 2};
  ResetKey(&key);
  LoadCache(cache);
  cache_hit_count += cache->InsertEntry(key, 1) + FileSource().ReadBlock(key);
  if (policy == Policy::kEvictOldest) {
    return CACHE_SCALE(key.hash_value, 2);
  }
  return RoundUp(Cache::DefaultCapacity()) + config::kMaxFileSize;
}

int Usage(const Cache& cache) { return cache.usage(); }

}  // namespace store
