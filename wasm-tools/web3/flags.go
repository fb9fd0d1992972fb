package web3

// flag is one of GoPlus's, with our own weight for it.
type flag struct {
	path   string
	points int
	reason string
	raised func(value int64) bool
	// rare says that GoPlus documents it as left out unless there is evidence, as for most tokens there is not.
	rare bool
}

func set(value int64) bool   { return value != 0 }
func unset(value int64) bool { return value == 0 }

var evmFlags = []flag{
	{"is_honeypot", 100, "it is a honeypot, which cannot be sold", set, false},
	{"is_airdrop_scam", 100, "it is an airdrop scam", set, true},
	{"is_true_token", 100, "it is a fake of another token", unset, true},
	{"fake_token.value", 100, "it imitates a well-known token", set, true},
	{"owner_change_balance", 50, "its owner can change anyone's balance", set, false},
	{"is_open_source", 40, "its source is not published", unset, false},
	{"cannot_sell_all", 40, "a holder cannot sell all of it", set, false},
	{"honeypot_with_same_creator", 40, "its creator has made honeypots", set, false},
	{"hidden_owner", 30, "it has a hidden owner", set, false},
	{"selfdestruct", 30, "it can destroy itself", set, false},
	{"personal_slippage_modifiable", 30, "its owner can tax one holder", set, false},
	{"can_take_back_ownership", 25, "its ownership can be taken back", set, false},
	{"cannot_buy", 20, "it cannot be bought", set, false},
	{"is_mintable", 15, "more of it can be minted", set, false},
	{"slippage_modifiable", 15, "its tax can be changed", set, false},
	{"transfer_pausable", 15, "its transfers can be paused", set, false},
	{"is_proxy", 10, "its code can be replaced", set, false},
	{"is_blacklisted", 10, "a holder can be blacklisted", set, false},
	{"external_call", 10, "its transfers depend on other contracts", set, false},
	{"is_whitelisted", 5, "some holders can be exempt from its rules", set, false},
	{"trading_cooldown", 5, "it forces a wait between trades", set, false},
}

var solanaFlags = []flag{
	{"non_transferable|none_transferable", 100, "it cannot be transferred", set, false},
	{"default_account_state", 60, "new accounts of it are frozen", func(state int64) bool { return state == 2 }, false},
	{"balance_mutable_authority.status", 50, "someone can change anyone's balance", set, false},
	{"transfer_hook", 30, "another program can block its transfers", set, false},
	{"freezable.status", 25, "a holder can be frozen", set, false},
	{"closable.status", 20, "its mint can be closed", set, false},
	{"mintable.status", 15, "more of it can be minted", set, false},
	{"transfer_fee_upgradable.status", 15, "its fee can be changed", set, false},
	{"transfer_hook_upgradable.status", 15, "a program can be set to check its transfers", set, false},
	{"default_account_state_upgradable.status", 15, "new accounts of it can be made to start frozen", set, false},
	{"metadata_mutable.status", 5, "its name can be changed", set, false},
}

var addressFlags = []flag{
	{"sanctioned", 100, "it is sanctioned", set, false},
	{"stealing_attack", 100, "it is tied to theft", set, false},
	{"phishing_activities", 100, "it is tied to phishing", set, false},
	{"blackmail_activities", 100, "it is tied to blackmail", set, false},
	{"money_laundering", 100, "it is tied to money laundering", set, false},
	{"cybercrime", 100, "it is tied to cybercrime", set, false},
	{"financial_crime", 100, "it is tied to financial crime", set, false},
	{"honeypot_related_address", 60, "it is tied to honeypots", set, false},
	{"number_of_malicious_contracts_created", 60, "it has created malicious contracts", set, false},
	{"darkweb_transactions", 60, "it has traded on the dark web", set, false},
	{"fake_token", 60, "it imitates a well-known token", set, false},
	{"fake_kyc", 60, "it has used a false identity", set, false},
	{"malicious_mining_activities", 60, "it is tied to malicious mining", set, false},
	{"blacklist_doubt", 40, "it is suspected of wrongdoing", set, false},
	{"mixer", 40, "it is a mixer", set, false},
	{"gas_abuse", 40, "it spends its callers' gas for itself", set, false},
	{"fake_standard_interface", 40, "its functions do not do what their names say", set, false},
	{"reinit", 20, "it can be deployed again with other code", set, false},
}
