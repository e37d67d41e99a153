package export

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Add adds another export to e. It fails when the sum is too large to be an export.
func (e *Export) Add(other *Export) error {
	from := min(cmp.Or(e.From, other.From), other.From) // a new export has no From yet
	add(reflect.ValueOf(e).Elem(), reflect.ValueOf(other).Elem())
	e.From = from
	e.PricesAsOf = slices.Compact(slices.Sorted(slices.Values(append(e.PricesAsOf, other.PricesAsOf...))))
	e.Tidy()
	return e.check()
}

// Plus returns the sum of two values of one of this package's types that holds no map.
func Plus[T any](a, b T) T {
	add(reflect.ValueOf(&a).Elem(), reflect.ValueOf(b))
	return a
}

// Total returns the sum of a map's values. It adds them in a fixed order, so that rounding always gives the same sum.
func Total[T any](byName map[string]T) T {
	var total T
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		total = Plus(total, byName[name])
	}
	return total
}

// add adds every number in term to the same one in sum, and keeps the later of two dates.
// It uses reflection so that a new field cannot be left out of a merge.
func add(sum, term reflect.Value) {
	switch sum.Kind() {
	case reflect.Int64:
		sum.SetInt(sum.Int() + term.Int())
	case reflect.Float64:
		sum.SetFloat(sum.Float() + term.Float())
	case reflect.String:
		sum.SetString(max(sum.String(), term.String()))
	case reflect.Struct:
		for i := range sum.NumField() {
			add(sum.Field(i), term.Field(i))
		}
	case reflect.Map:
		for key, value := range term.Seq2() {
			if sum.IsNil() {
				sum.Set(reflect.MakeMap(sum.Type()))
			}
			entry := reflect.New(value.Type()).Elem()
			if old := sum.MapIndex(key); old.IsValid() {
				entry.Set(old)
			}
			add(entry, value)
			sum.SetMapIndex(key, entry)
		}
	}
}
