/** Brings clients the notifications that belong to no request. */
package dev.toolgate.endpoint.notice;
