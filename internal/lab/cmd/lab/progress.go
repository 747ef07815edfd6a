package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// progressLine is a line of the provider's progress_file.
type progressLine struct {
	Time        time.Time `json:"time"`
	Step        string    `json:"step"`
	Subject     string    `json:"subject"`
	Outcome     string    `json:"outcome"`
	Unit        string    `json:"unit"`
	Phase       string    `json:"phase"`
	WaitingFor  string    `json:"waiting_for"`
	Done        int64     `json:"done"`
	Total       int64     `json:"total"`
	SecondsLeft int64     `json:"seconds_left"`
}

func hasTerminal() bool {
	terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	return err == nil && terminal.Close() == nil
}

// followProgress empties a progress file, and prints its events as they come.
// stop returns once the last is printed.
func followProgress(path string) (stop func() error, err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	complete, printed := make(chan struct{}), make(chan error, 1)
	go func() { printed <- printEvents(growingFile{file, complete}) }()
	return func() error {
		close(complete)
		return errors.Join(<-printed, file.Close())
	}, nil
}

func printEvents(lines io.Reader) error {
	decoder := json.NewDecoder(lines)
	for decoder.More() {
		var line progressLine
		if err := decoder.Decode(&line); err != nil {
			return fmt.Errorf("reading the progress file: %w", err)
		}
		event := progress.Event{
			Step: line.Step, Subject: line.Subject, Unit: line.Unit, Phase: line.Phase, WaitingFor: line.WaitingFor,
			Done: line.Done, Total: line.Total, Left: time.Duration(line.SecondsLeft) * time.Second,
		}
		if line.Outcome == "" {
			fmt.Printf("  %s %s %s\n", line.Time.Format(time.TimeOnly), event.Source(), event)
		}
	}
	return nil
}

// growingFile is a reader that waits at the end of a file until it is complete.
type growingFile struct {
	file     *os.File
	complete <-chan struct{}
}

func (g growingFile) Read(buffer []byte) (int, error) {
	for {
		if n, err := g.file.Read(buffer); !errors.Is(err, io.EOF) {
			return n, err
		}
		select {
		case <-g.complete:
			return g.file.Read(buffer)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
