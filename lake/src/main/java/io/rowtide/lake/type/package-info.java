/**
 * Which of Iceberg's types holds each kind of value, and how a cell becomes a value of that type.
 */
@NullMarked
package io.rowtide.lake.type;

import org.jspecify.annotations.NullMarked;
