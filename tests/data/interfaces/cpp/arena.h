#ifndef ARENA_H
#define ARENA_H

namespace store {

class Arena {
 public:
  int Allocate(int bytes) { return bytes; }
};

}  // namespace store

#endif
