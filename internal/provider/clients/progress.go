package clients

import (
	"context"
	"log/slog"
	"os"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/mitchellh/go-homedir"

	"terraform.local/terraform-provider-upgrade/internal/parent"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/report"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const cannotReport = "Cannot write the provider's report_file"

// WithProgress sends a step's progress to Terraform's log, to the terminal or its standard
// error, to the progress file and to the report. Call end with the step's outcome.
func (s *Set) WithProgress(ctx context.Context, stepName, subject string) (_ context.Context, end func(error) []step.Warning, _ error) {
	handlers := []slog.Handler{progress.Handler(func(ctx context.Context, event progress.Event) {
		tflog.Info(ctx, event.Source()+" "+event.String())
	})}
	var files []*os.File
	var fileOnly []slog.Handler
	closeFiles := func() {
		for _, file := range files {
			_ = file.Close()
		}
	}
	if s.config.ProgressFile != "" {
		file, err := openProgressFile(s.config.ProgressFile)
		if err != nil {
			return nil, nil, &step.Failure{Summary: "Cannot write the provider's progress_file", Cause: err}
		}
		fileOnly = []slog.Handler{progress.JSONLines(file)}
		files, handlers = append(files, file), append(handlers, fileOnly...)
	}
	var reported *report.Step
	if s.report != nil {
		var err error
		if reported, err = s.report.Start(stepName, subject); err != nil {
			closeFiles()
			return nil, nil, &step.Failure{Summary: cannotReport, Cause: err}
		}
		handlers = append(handlers, reported.Handler())
	}
	screen, warnings := s.openScreen()
	if screen != nil {
		files, handlers = append(files, screen), append(handlers, progress.Lines(screen))
	}

	ctx = progress.WithStep(ctx, stepName, subject)
	// The end of the context ends the repeats of any wait.
	working, stop := context.WithCancel(progress.WithHandlers(ctx, handlers...))
	return working, func(err error) []step.Warning {
		stop()
		// People have Terraform's own word for it.
		progress.End(progress.WithHandlers(ctx, fileOnly...), err)
		closeFiles()
		if reported != nil {
			if err := reported.End(err); err != nil {
				return append(warnings, step.Warning{Summary: cannotReport, Detail: err.Error()})
			}
		}
		return warnings
	}, nil
}

// openScreen opens where people read, if there is such a place: Terraform shows nothing of a resource until it is done.
func (s *Set) openScreen() (_ *os.File, warnings []step.Warning) {
	if s.config.ProgressStderr {
		stderr, err := parent.Own().Stderr()
		if err == nil {
			return stderr, nil
		}
		if !s.warnedOfStderr.Swap(true) {
			warnings = []step.Warning{{Summary: "progress_stderr cannot work here", Detail: err.Error() + ".\nSet progress_file instead, and follow it with `tail -f`."}}
		}
	}
	terminal, _ := os.OpenFile("/dev/tty", os.O_WRONLY, 0) // There may be none.
	return terminal, warnings
}

func openProgressFile(path string) (*os.File, error) {
	path, err := homedir.Expand(path)
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}
