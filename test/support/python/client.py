"""Writes a report with each compression, then prints the report of the truck "ours"."""
import json
import sys

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

given = json.load(sys.stdin)
topic, tenant = "milepost.locations", given["tenant"]
context = SerializationContext(topic, MessageField.VALUE)
registry = SchemaRegistryClient({"url": given["schemaRegistryUrl"], "basic.auth.user.info": "key:" + given["key"]})
kafka = {
    "bootstrap.servers": ",".join(given["kafkaBrokers"]),
    "security.protocol": "SASL_PLAINTEXT",
    "sasl.mechanism": "PLAIN",
    "sasl.username": given["kafkaUsername"],
    "sasl.password": given["kafkaPassword"],
}

encode = AvroSerializer(registry, registry.get_latest_version(topic + "-value").schema.schema_str)
for codec in ["none", "gzip", "snappy", "lz4", "zstd"]:
    producer = Producer({**kafka, "compression.type": codec})
    # Enough to be worth compressing, or the client would send it plain.
    report = {"id": tenant + codec, "tenant": tenant, "truck": codec, "fixes": [{"lat": 1.5, "lon": 2.5}] * 100}
    producer.produce(topic, encode(report, context), f"{tenant}/{codec}")
    producer.flush()

consumer = Consumer({**kafka, "group.id": tenant, "enable.auto.commit": False})
consumer.assign(consumer.offsets_for_times([TopicPartition(topic, each, given["since"]) for each in range(12)]))
while True:
    message = consumer.poll()
    if message.key() == f"{tenant}/ours".encode():
        print(json.dumps(AvroDeserializer(registry)(message.value(), context), default=str))
        break
consumer.close()
