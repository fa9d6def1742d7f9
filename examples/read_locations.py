"""Prints every location report as a line of JSON, and stops at the end of the topic.

pip install "confluent-kafka[avro]"
python examples/read_locations.py DATA_DIR/connection.json
"""

import json
import sys

from confluent_kafka import Consumer, KafkaError, KafkaException
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

TOPIC = "milepost.locations"

with open(sys.argv[1], encoding="utf-8") as file:
    connection = json.load(file)

brokers = connection["kafkaBrokers"]
built_in = connection["schemaRegistryUrl"].startswith(connection["url"] + "/")
decode = AvroDeserializer(SchemaRegistryClient({
    "url": connection["schemaRegistryUrl"],
    **({"basic.auth.user.info": "python:" + connection["adminKey"]} if built_in else {}),
}))
consumer = Consumer({
    "bootstrap.servers": brokers if isinstance(brokers, str) else ",".join(brokers),
    "security.protocol": "SASL_PLAINTEXT",
    "sasl.mechanism": "PLAIN",
    "sasl.username": connection["kafkaUsername"],
    "sasl.password": connection["kafkaPassword"],
    "group.id": "python-example",
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
    "enable.partition.eof": True,
})
consumer.subscribe([TOPIC])

unfinished = set(consumer.list_topics(TOPIC).topics[TOPIC].partitions)
while unfinished:
    message = consumer.poll(1)
    if message is None:
        continue
    if not message.error():
        try:
            report = decode(message.value(), SerializationContext(TOPIC, MessageField.VALUE))
            print(json.dumps(report, default=str))
        except Exception as error:  # One bad record must not hide the rest.
            print(f"{message.partition()}:{message.offset()}: {error}", file=sys.stderr)
    elif message.error().code() == KafkaError._PARTITION_EOF:
        unfinished.discard(message.partition())
    else:
        raise KafkaException(message.error())
consumer.close()
