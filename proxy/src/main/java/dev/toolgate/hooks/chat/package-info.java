/** Posts requests in Slack, Discord and Telegram, and takes the answers given there. */
package dev.toolgate.hooks.chat;
