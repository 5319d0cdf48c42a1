package onnx

import (
	"cmp"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The field numbers in this file are onnx.proto's.
type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

// marshal returns the ModelProto.
func (g *Graph) marshal(weightsFile string) message {
	graph := message{}.text(2, "protege")
	for _, n := range g.nodes {
		graph = graph.bytes(1, n.marshal(g.renamed))
	}
	for _, c := range g.constants {
		graph = graph.bytes(5, c.marshal(weightsFile))
	}
	for _, p := range g.inputs {
		graph = graph.bytes(11, p.marshal())
	}
	for _, p := range g.outputs {
		graph = graph.bytes(12, p.marshal())
	}
	const irVersion, opset = 9, 18
	return message{}.number(1, irVersion).bytes(7, graph).
		bytes(8, message{}.number(2, opset)).
		bytes(8, message{}.text(1, microsoftDomain).number(2, 1))
}

// marshal returns the NodeProto.
func (n node) marshal(renamed map[Value]Value) message {
	m := message{}.text(4, n.kind).text(7, n.domain)
	for _, v := range n.inputs {
		m = m.text(1, string(cmp.Or(renamed[v], v)))
	}
	for _, v := range n.outputs {
		m = m.text(2, string(cmp.Or(renamed[v], v)))
	}
	for _, a := range n.attrs {
		m = m.bytes(5, a.marshal())
	}
	return m
}

// marshal returns the AttributeProto, whose field 20 says which other field is set.
func (a Attr) marshal() message {
	m := message{}.text(1, a.Name)
	switch v := a.Value.(type) {
	case float32:
		return protowire.AppendFixed32(protowire.AppendTag(m.number(20, 1), 2, protowire.Fixed32Type), math.Float32bits(v))
	case int:
		return m.number(20, 2).number(3, v)
	case string:
		return m.number(20, 3).text(4, v)
	}
	for _, v := range a.Value.([]int) {
		m = m.number(8, v)
	}
	return m.number(20, 7)
}

// marshal returns the TensorProto.
func (c constant) marshal(weightsFile string) message {
	m := message{}.text(8, string(c.name)).number(2, int(c.kind))
	for _, n := range c.shape {
		m = m.number(1, n)
	}
	if c.data != nil {
		return m.bytes(9, c.data)
	}
	const external = 1
	return m.number(14, external).
		bytes(13, message{}.text(1, "location").text(2, weightsFile)).
		bytes(13, message{}.text(1, "offset").text(2, strconv.Itoa(c.offset))).
		bytes(13, message{}.text(1, "length").text(2, strconv.Itoa(c.length)))
}

// marshal returns the ValueInfoProto.
func (p port) marshal() message {
	tensor := message{}.number(1, int(p.kind))
	if p.rank >= 0 {
		var shape message
		for range p.rank {
			shape = shape.bytes(1, nil)
		}
		tensor = tensor.bytes(2, shape)
	}
	return message{}.text(1, string(p.name)).bytes(2, message{}.bytes(1, tensor))
}
