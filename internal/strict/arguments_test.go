package strict

import (
	"reflect"
	"strings"
	"testing"
)

type question struct {
	Action string            `json:"action" required:"true" enum:"status,uses"`
	Name   string            `json:"name"`
	Line   int               `json:"line"                                      min:"1"`
	Deep   bool              `json:"deep"`
	Paths  []string          `json:"paths"`
	Env    map[string]string `json:"env"`
}

func TestArgumentsAreTakenAsModelsSendThem(t *testing.T) {
	for given, want := range map[string]question{
		`{"action":"uses","name":"a","line":"","deep":"","paths":"","env":""}`: {Action: "uses", Name: "a"},
		`{"operation":"uses","action":"","name":"a"}`:                          {Action: "uses", Name: "a"},
		`{"action":"uses","env":{"EMPTY":""}}`:                                 {Action: "uses", Env: map[string]string{"EMPTY": ""}},
		`{"action":"uses","name":"a","line":0,"paths":""}`:                     {Action: "uses", Name: "a"},
		`{"action":"","name":"","line":null}`:                                  {},
	} {
		var got question
		if err := DecodeArguments([]byte(given), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", given, got, err)
		}
	}
}

var questionActions = Actions{
	{Names: "status"}, {Names: "uses", With: "deep", Takes: "name"}, {Names: "uses", Takes: "name line paths"},
}

func TestAnArgumentThatTheActionDoesNotUseIsRefused(t *testing.T) {
	for given, want := range map[string]string{
		`{"action":"status","name":"a","line":3}`: "status does not use line, name",
		`{"operation":"status","paths":["a"]}`:    "status does not use paths",
		`{"action":"uses","deep":"yes","line":1}`: "uses with deep does not use line",
		`{"action":"uses","line":0}`:              "at least 1",
	} {
		err := DecodeArguments([]byte(given), &question{}, questionActions...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", given, err)
		}
	}
	for given, want := range map[string]question{
		`{"action":"status","name":"","line":0,"deep":false,"paths":[]}`: {Action: "status"},
		`{"action":"uses","deep":"no","line":2}`:                         {Action: "uses", Line: 2},
		`{"action":"status","env":{}}`:                                   {Action: "status", Env: map[string]string{}},
	} {
		var got question
		if err := DecodeArguments([]byte(given), &got, questionActions...); err != nil || !reflect.DeepEqual(got, want) {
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
