package predict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/predict"
)

func TestWordLimitIsExactAndLeavesModelUnchanged(t *testing.T) {
	for name, addWords := range map[string]func(model *predict.Model, first, second string) error{
		"Train":  func(model *predict.Model, x, y string) error { return model.Train([]string{"a", x, x, y}) },
		"Learn":  func(model *predict.Model, x, y string) error { return model.Learn([]string{"unused", x, x}, y) },
		"Update": func(model *predict.Model, x, y string) error { return model.Update(trainModel(t, "a", x, y)) },
	} {
		t.Run(name, func(t *testing.T) {
			predict.SetWordLimit(t, 3)
			model := trainModel(t, "a", "b")
			before := encodeModel(t, model)
			require.ErrorIs(t, addWords(model, "c", "d"), predict.ErrTooManyWords)
			assert.Equal(t, before, encodeModel(t, model))

			require.NoError(t, addWords(model, "c", "c"))
			assert.Equal(t, 3, model.Words())
			require.NoError(t, addWords(model, "b", "c"))
			require.ErrorIs(t, addWords(model, "b", "d"), predict.ErrTooManyWords)
		})
	}
}

func TestStoredModelMayExceedWordLimit(t *testing.T) {
	data := encodeModel(t, trainModel(t, "a", "b", "c"))
	predict.SetWordLimit(t, 2)
	model, err := decodeModel(data)
	require.NoError(t, err)
	assert.Equal(t, data, encodeModel(t, model))
	require.NoError(t, model.Learn([]string{"c"}, "a"))
	require.ErrorIs(t, model.Learn(nil, "d"), predict.ErrTooManyWords)
}
