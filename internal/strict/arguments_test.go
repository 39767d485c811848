package strict

import (
	"reflect"
	"strings"
	"testing"
)

type question struct {
	Action string            `json:"action" required:"true" enum:"status,uses"`
	Name   string            `json:"name"`
	Line   int               `json:"line" min:"1"`
	Deep   bool              `json:"deep"`
	Paths  []string          `json:"paths"`
	Env    map[string]string `json:"env"`
}

func TestArgumentsAreTakenAsModelsSendThem(t *testing.T) {
	for given, want := range map[string]question{
		`{"action":"uses","name":"a","line":"","deep":"","paths":"","env":""}`: {Action: "uses", Name: "a"},
		`{"operation":"uses","action":"","name":"a"}`:                          {Action: "uses", Name: "a"},
		`{"action":"uses","env":{"EMPTY":""}}`:                                 {Action: "uses", Env: map[string]string{"EMPTY": ""}},
		`{"action":"","name":"","line":null}`:                                  {},
	} {
		var got question
		if err := DecodeArguments([]byte(given), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", given, got, err)
		}
	}
}

func TestAnUnclearQuestionIsRefused(t *testing.T) {
	for given, want := range map[string]string{
		`{"name":"a"}`:                           "action is missing; give one of status, uses",
		`{"action":"status","operation":"uses"}`: "disagree",
		`{"operation":"other"}`:                  "must be one of",
	} {
		if err := DecodeArguments([]byte(given), &question{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", given, err)
		}
	}
}
