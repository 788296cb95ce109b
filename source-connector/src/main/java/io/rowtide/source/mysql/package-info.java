/** MySQL and MariaDB as sources: their binlog, and chunks that agree with it. */
@NullMarked
package io.rowtide.source.mysql;

import org.jspecify.annotations.NullMarked;
