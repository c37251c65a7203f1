#include <bits/stdc++.h>

class LruCache {
 public:
  explicit LruCache(std::size_t limit) : limit_(limit) {}

  // Returns true when the page was already cached.
  bool Touch(int page) {
    const bool hit = where_.count(page) > 0;
    if (hit) recent_.erase(where_[page]);
    recent_.push_front(page);
    where_[page] = recent_.begin();
    if (recent_.size() > limit_) {
      where_.erase(recent_.back());
      recent_.pop_back();
    }
    return hit;
  }

 private:
  std::size_t limit_;
  std::list<int> recent_;
  std::unordered_map<int, std::list<int>::iterator> where_;
};

int main() {
  std::size_t limit;
  std::cin >> limit;
  LruCache cache(limit);
  int page, misses = 0;
  while (std::cin >> page) {
    if (!cache.Touch(page)) ++misses;
  }
  std::cout << misses << std::endl;
}
