#include <iostream>

class Account
{
	long balance;

public:
	Account();
	void deposit(long amount) { balance += amount; }
	bool withdraw(long amount);
	long getBalance() const { return balance; }
};

Account::Account() : balance(0)
{
}

bool Account::withdraw(long amount)
{
	if (amount > balance)
		return false;
	balance -= amount;
	return true;
}

int main()
{
	Account account;
	char action;
	long amount;
	while (std::cin >> action >> amount)
	{
		if (action == 'D')
			account.deposit(amount);
		else if (!account.withdraw(amount))
			std::cout << "declined" << std::endl;
	}
	std::cout << "balance " << account.getBalance() << std::endl;
	return 0;
}
