package fair

import (
	"testing"
	"unsafe"
)

func TestAnApplicationFillsWholeCacheLines(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is for 64 bits")
	}
	if size := unsafe.Sizeof(app{}); size%64 != 0 {
		t.Errorf("it takes %d bytes", size)
	}
}
