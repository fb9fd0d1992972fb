// Package web3test has the chains and services that the tests of the web3 starter run against, all on this machine.
package web3test

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm/abi"
)

// Rich is an account that anvil has funded, and signs for.
const Rich = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"

//go:embed *.hex
var code embed.FS

// Anvil is a real EVM node that takes itself for Ethereum, and mines a block for each transaction.
type Anvil struct {
	URL string
	t   testing.TB
}

// StartAnvil skips the test without the program, except in CI.
func StartAnvil(t testing.TB) Anvil {
	if _, err := exec.LookPath("anvil"); err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI lacks anvil")
	} else if err != nil {
		t.Skip("needs anvil")
	}
	cmd := exec.CommandContext(t.Context(), "anvil", "--host", "127.0.0.1", "--port", "0", "--chain-id", "1")
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // Its launcher passes that on.
	cmd.WaitDelay = 10 * time.Second
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, listening := strings.CutPrefix(lines.Text(), "Listening on "); listening {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return Anvil{"http://" + address, t}
		}
	}
	t.Fatal("anvil did not start")
	return Anvil{}
}

// Call gives a method's result.
func (a Anvil) Call(method string, params ...any) any {
	a.t.Helper()
	request, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)})
	response, err := http.Post(a.URL, "application/json", bytes.NewReader(request))
	if err != nil {
		a.t.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct{ Result, Error any }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error != nil {
		a.t.Fatal(method, err, answer.Error)
	}
	return answer.Result
}

// Submit sends a transaction from Rich, and gives its hash. With gas of its own it is mined even if it fails.
func (a Anvil) Submit(tx map[string]any) string {
	a.t.Helper()
	tx["from"], tx["gas"] = Rich, "0x200000"
	return a.Call("eth_sendTransaction", tx).(string)
}

func (a Anvil) mined(tx map[string]any) map[string]any {
	a.t.Helper()
	for hash := a.Submit(tx); ; time.Sleep(time.Millisecond) {
		if receipt, ok := a.Call("eth_getTransactionReceipt", hash).(map[string]any); ok {
			return receipt
		}
	}
}

// Deploy gives the address of a contract of contracts.sol, in lower case.
func (a Anvil) Deploy(name string) string {
	bytecode, _ := code.ReadFile(name + ".hex")
	return a.mined(map[string]any{"data": "0x" + string(bytecode)})["contractAddress"].(string)
}

// Pay sends wei, and gives the transaction's hash.
func (a Anvil) Pay(to string, wei uint64) string {
	return a.mined(map[string]any{"to": to, "value": fmt.Sprintf("%#x", wei)})["transactionHash"].(string)
}

// Use calls a contract in a transaction, and gives its hash.
func (a Anvil) Use(contract, signature string, arguments ...string) string {
	a.t.Helper()
	data, err := abi.Must(signature).Encode(arguments...)
	if err != nil {
		a.t.Fatal(err)
	}
	return a.mined(map[string]any{"to": contract, "data": fmt.Sprintf("%#x", data)})["transactionHash"].(string)
}

// Relay puts a contract at an address. It pays what it is sent to another, by the opcode CALL, and then ends by the given code.
func (a Anvil) Relay(at, to, ending string) {
	a.Call("anvil_setCode", at, "0x5f5f5f5f3473"+to[2:]+"5af1"+ending)
}

// Mine adds empty blocks.
func (a Anvil) Mine(blocks int) { a.Call("anvil_mine", fmt.Sprintf("%#x", blocks)) }

// Defaults gives the settings that a hub would give the plugin in the test's folder.
func Defaults(t testing.TB) map[string]any {
	var manifest contract.Manifest
	text, _ := os.ReadFile(contract.ManifestFile)
	if err := yaml.Unmarshal(text, &manifest); err != nil || len(manifest.Settings) == 0 {
		t.Fatal("the manifest has no settings", err)
	}
	settings := map[string]any{}
	for name, schema := range manifest.Settings {
		settings[name] = schema["default"]
	}
	return settings
}
