#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main(){
  string letters;
  cin >> letters;
  sort(letters.begin(), letters.end());
  vector<string> found;
  do{
    found.push_back(letters);
  }while(next_permutation(letters.begin(), letters.end()));
  cout << found.size() << endl;
  for(vector<string>::const_iterator it = found.begin(); it != found.end(); ++it){
    cout << *it << endl;
  }
  return 0;
}
