// Package empty shows what a check does whatever the code.
package empty
