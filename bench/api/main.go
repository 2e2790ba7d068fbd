// Command api checks each NUL-separated command on its input through the Go API, one after another.
// It holds one command at a time, so that its peak memory is the API's and not the input's.
package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"strings"

	"github.com/forestall/forestall"
)

func main() {
	guard, err := forestall.Open(".")
	if err != nil {
		log.Fatal(err)
	}
	for input := bufio.NewReader(os.Stdin); err == nil; {
		var command string
		command, err = input.ReadString(0)
		verdict := guard.Check(context.Background(), forestall.Shell(strings.TrimSuffix(command, "\x00")))
		if strings.Contains(verdict.Reason, "(check.crashed)") {
			log.Fatal(verdict.Reason)
		}
	}
	if !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}
