#include <iostream>
using std::cin;
using std::cout;

enum class Hand { Rock, Paper, Scissors };

Hand readHand() {
  char letter;
  cin >> letter;
  switch (letter) {
    case 'R': return Hand::Rock;
    case 'P': return Hand::Paper;
    default: return Hand::Scissors;
  }
}

constexpr bool beats(Hand a, Hand b) {
  return static_cast<int>(a) == (static_cast<int>(b) + 1) % 3;
}

int main() {
  int rounds, winsA = 0, winsB = 0;
  cin >> rounds;
  while (rounds--) {
    Hand a = readHand();
    Hand b = readHand();
    if (beats(a, b)) winsA++;
    if (beats(b, a)) winsB++;
  }
  cout << winsA << ' ' << winsB << '\n';
}
