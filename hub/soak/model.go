package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

var (
	turn = regexp.MustCompile(`Topic: ([\w-]+).*in round (\d+) of`)
	task = regexp.MustCompile(`File \[(?:\[quote 1]].*?\\n\\u003e )?([^]"]*)`) // What a trigger brings comes as a quote.
)

// answer depends only on what is asked, so that the audit knows each reply.
func answer(c *modeltest.Call) {
	reply := "What?"
	if found := turn.FindStringSubmatch(c.Body); found != nil {
		reply = speech(found[1], found[2])
	} else if found := task.FindStringSubmatch(c.Body); found != nil {
		reply = receipt(found[1])
	}
	for word := range strings.SplitAfterSeq(reply, " ") {
		time.Sleep(30 * time.Millisecond) // A model takes time, and faults fall into it.
		c.Say(word)
	}
}

func speech(topic string, round any) string { return fmt.Sprintf("On %s in round %v.", topic, round) }

func receipt(request string) string { return "Filed " + request }
