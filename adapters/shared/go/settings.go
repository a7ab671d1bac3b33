package protocol

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Setting binds one of Kafka's settings to a library's configuration.
type Setting struct {
	// Set applies value, and returns the setting in the library's own spelling.
	Set func(value string) (string, error)
	// Get returns the effective value. It is nil for a setting that names the client.
	Get func() string
}

// Table holds a component's settings by Kafka's names.
type Table map[string]Setting

func (table Table) listKeys() (keys []string) {
	for key := range table {
		keys = append(keys, key)
	}
	return keys
}

// configure applies settings to component, and returns the reply to "check".
func configure(component Component, settings map[string]string) (object, error) {
	table, effective, native := component.Settings(), object{}, object{}
	for key, value := range settings {
		setting, isKnown := table[key]
		if !isKnown {
			return nil, fmt.Errorf("unknown setting %s", key)
		}
		spelling, err := setting.Set(value)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", key, value, err)
		}
		native[key] = spelling
	}
	if err := component.Validate(); err != nil {
		return nil, err
	}
	for key, setting := range table {
		if setting.Get != nil {
			effective[key] = setting.Get()
		}
	}
	return object{"effective": effective, "native": native}, nil
}

// BindText binds a setting that names the client or its group.
func BindText(field *string) Setting {
	return Setting{Set: func(value string) (string, error) {
		*field = value
		return value, nil
	}}
}

// BindList binds a comma-separated list.
func BindList(field *[]string) Setting {
	return Setting{Set: func(value string) (string, error) {
		*field = strings.Split(value, ",")
		return value, nil
	}}
}

// BindInteger binds a count. The field holds the setting's value plus difference. In format, %v
// stands for the field's value.
func BindInteger(format string, field *int, difference int) Setting {
	return Setting{
		Set: func(value string) (string, error) {
			number, err := strconv.ParseUint(value, 10, 31)
			*field = int(number) + difference
			return fmt.Sprintf(format, *field), err
		},
		Get: func() string { return strconv.Itoa(*field - difference) },
	}
}

// BindDuration binds a number of milliseconds. In format, %v stands for the duration.
func BindDuration(format string, field *time.Duration) Setting {
	return Setting{
		Set: func(value string) (string, error) {
			milliseconds, err := strconv.ParseUint(value, 10, 31)
			*field = time.Duration(milliseconds) * time.Millisecond
			return fmt.Sprintf(format, *field), err
		},
		Get: func() string { return strconv.FormatInt(field.Milliseconds(), 10) },
	}
}

// Choice is one value of a setting: as Kafka spells it, as the library does, and in the field.
type Choice[T comparable] struct {
	kafka, native string
	value         T
}

func NewChoice[T comparable](kafka, native string, value T) Choice[T] {
	return Choice[T]{kafka, native, value}
}

// BindChoice binds a setting that has one of choices.
func BindChoice[T comparable](field *T, choices ...Choice[T]) Setting {
	return Setting{
		Set: func(value string) (string, error) {
			var supported []string
			for _, choice := range choices {
				if choice.kafka == value {
					*field = choice.value
					return choice.native, nil
				}
				supported = append(supported, choice.kafka)
			}
			return "", fmt.Errorf("the library supports only %s", strings.Join(supported, " and "))
		},
		Get: func() string {
			for _, choice := range choices {
				if choice.value == *field {
					return choice.kafka
				}
			}
			return fmt.Sprint(*field)
		},
	}
}

// BindBoolean binds a flag, with the library's spelling of each value.
func BindBoolean(field *bool, nativeTrue, nativeFalse string) Setting {
	return BindChoice(field, NewChoice("true", nativeTrue, true), NewChoice("false", nativeFalse, false))
}

// BindConstant binds a setting that the library lacks, and always behaves as if it were value.
func BindConstant(value string) Setting {
	return BindChoice(new(bool), NewChoice(value, "", false))
}
