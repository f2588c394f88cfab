"""Counts what reviews praise and fault, on a Spark cluster whose workers have the tagtone wheel.

spark-submit spark.py reviews.csv Review
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as sql

import tagtone

BATCH = 1000


def aspects_of(rows: Iterable[Row]) -> Iterator[tagtone.Aspect]:
    texts = (row[0] for row in rows)
    while batch := list(islice(texts, BATCH)):
        # Spark already runs a task on each core.
        for aspects in tagtone.analyze_batch(batch, threads=1):
            yield from aspects


def count_aspects(reviews: DataFrame, column: str) -> DataFrame:
    schema = "term string, start int, end int, polarity string, confidence double"
    aspects = reviews.sparkSession.createDataFrame(reviews.select(column).rdd.mapPartitions(aspects_of), schema)
    counts = [sql.count_if(aspects.polarity == name).alias(name) for name in ("positive", "negative", "neutral")]
    ranked = aspects.groupBy(sql.lower("term").alias("aspect")).agg(sql.count("*").alias("mentions"), *counts)
    return ranked.orderBy(sql.desc("mentions"), "aspect")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    spark = SparkSession.builder.appName("tagtone").getOrCreate()
    table = spark.read.csv(sys.argv[1], header=True, multiLine=True, escape='"')
    # A file with line breaks in its cells is read as one partition.
    count_aspects(table.repartition(spark.sparkContext.defaultParallelism), sys.argv[2]).show(truncate=False)
