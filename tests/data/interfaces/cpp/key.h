#ifndef KEY_H
#define KEY_H

namespace store {

struct Key {
  int hash_value;
  int length;
};

}  // namespace store

#endif
