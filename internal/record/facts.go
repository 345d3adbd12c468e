package record

import "github.com/benchbook/benchbook/schema"

// Facts returns the facts that a record can hold, by the names of their fields.
func (s *Setup) Facts() map[string]*string {
	return map[string]*string{
		schema.FieldHardware: &s.Hardware, schema.FieldAccelerator: &s.Accelerator, schema.FieldModel: &s.Model,
		schema.FieldQuant: &s.Quant, schema.FieldEngine: &s.Engine, schema.FieldEngineVersion: &s.EngineVersion,
	}
}
