// The tests' contracts. With solc 0.8.30, this rebuilds their code:
//   solcjs --bin --optimize contracts.sol && for c in Coin Art Odd; do mv contracts_sol_$c.bin $c.hex; done
pragma solidity ^0.8.30;

contract Coin {
    string public name = "Test Coin";
    string public symbol = "TST";
    uint8 public decimals = 18;
    uint256 public totalSupply = type(uint256).max;
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 value);

    constructor() {
        balanceOf[msg.sender] = totalSupply;
    }

    function transfer(address to, uint256 value) external {
        require(balanceOf[msg.sender] >= value, "too little");
        balanceOf[msg.sender] -= value;
        balanceOf[to] += value;
        emit Transfer(msg.sender, to, value);
    }
}

contract Art {
    string public symbol = "ART";
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 indexed id);

    function supportsInterface(bytes4 id) external pure returns (bool) {
        return id == 0x80ac58cd;
    }

    function mint(address to, uint256 id) external {
        balanceOf[to]++;
        emit Transfer(address(0), to, id);
    }
}

// Odd has an early token's name, an ERC-1155's events, and a function that gives back what it gets.
contract Odd {
    bytes32 public symbol = "OLD\x1b[2J";
    uint256 public totalSupply = 7;

    struct Order {
        int24 tick;
        string[] notes;
        address[2] parties;
    }

    event TransferSingle(address indexed operator, address indexed from, address indexed to, uint256 id, uint256 value);
    event TransferBatch(address indexed operator, address indexed from, address indexed to, uint256[] ids, uint256[] values);

    function give(address to, uint256[] calldata ids, uint256[] calldata values) external {
        emit TransferSingle(msg.sender, msg.sender, to, 9, 4);
        emit TransferBatch(msg.sender, msg.sender, to, ids, values);
    }

    function echo(Order[] memory orders, bytes memory data, bool flag) external pure returns (bool, bytes memory, Order[] memory) {
        return (flag, data, orders);
    }
}
